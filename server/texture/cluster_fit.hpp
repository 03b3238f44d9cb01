// The arithmetic of one block, written once for the plain, SIMD and CUDA back ends. tables.hpp
// explains the algebra.
//
// It is included inside a namespace, as often as there are instruction sets, so it has no guard and
// includes nothing. That namespace supplies what plain_fit.hpp does: Real, which is a float or a
// vector with one block in each lane, a few operations on it, and the macro REDOUBT_FIT. No lane
// depends on another and every operation is rounded as IEEE 754 says, so all give the same bytes.

using Rgb = std::array<Real, 3>;
using Texels = std::array<Rgb, kBlockTexels>;
using Reals = std::array<Real, kBlockTexels>;
using Words = std::array<Real, kBlockWords>;
// In levels: up to 31 of red and blue, and 63 of green.
using Endpoints = std::array<Rgb, 2>;

constexpr float kHuge = 1e18F;

REDOUBT_FIT Real dot(const Rgb& a, const Rgb& b) {
  return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]);
}

REDOUBT_FIT Rgb plus(const Rgb& a, const Rgb& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
REDOUBT_FIT Rgb minus(const Rgb& a, const Rgb& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
REDOUBT_FIT Rgb times(const Rgb& a, Real scale) {
  return {a[0] * scale, a[1] * scale, a[2] * scale};
}
REDOUBT_FIT Rgb floors(const Rgb& a) {
  return {round_down(a[0]), round_down(a[1]), round_down(a[2])};
}

REDOUBT_FIT Rgb either(Mask first, const Rgb& a, const Rgb& b) {
  return {choose(first, a[0], b[0]), choose(first, a[1], b[1]), choose(first, a[2], b[2])};
}

REDOUBT_FIT Rgb bytes_of(Real texel) {
  const Real red = round_down(texel * all(1.0F / 65536));
  const Real rest = texel - (red * all(65536));
  const Real green = round_down(rest * all(1.0F / 256));
  return {red, green, rest - (green * all(256))};
}

REDOUBT_FIT float top_level(int channel) { return channel == 1 ? 63 : 31; }

// As value_of().
REDOUBT_FIT Real value_at(Real level, int channel) {
  return round_down(level * all(channel == 1 ? 4.0625F : 8.25F));
}

REDOUBT_FIT Rgb values_at(const Rgb& levels) {
  return {value_at(levels[0], 0), value_at(levels[1], 1), value_at(levels[2], 2)};
}

// By power iteration, from the channel that varies most. Zero for a solid block.
REDOUBT_FIT Rgb principal_axis(const Texels& texels, const Rgb& mean) {
  constexpr int kIterations = 8;
  const Rgb zero{all(0), all(0), all(0)};
  std::array<Rgb, 3> covariance{zero, zero, zero};
  for (const Rgb& texel : texels) {
    const Rgb off = minus(texel, mean);
    REDOUBT_UNROLL
    for (int c = 0; c < 3; ++c) covariance[c] = plus(covariance[c], times(off, off[c]));
  }
  const auto& [red, green, blue] = covariance;
  // Divided by the trace, no power of the matrix overflows or vanishes.
  const Real scale = all(1) / most(red[0] + green[1] + blue[2], all(0.5F));
  Rgb axis = either(most(red[0], green[1]) < blue[2], blue, either(green[1] < red[0], red, green));
  for (int i = 0; i < kIterations; ++i) {
    axis = times({dot(red, axis), dot(green, axis), dot(blue, axis)}, scale);
  }
  return axis;
}

// A bitonic network: what it compares does not depend on the data, so lanes stay in step.
REDOUBT_FIT void sort_by(Reals& keys, Reals& items) {
  for (int run = 2; run <= kBlockTexels; run *= 2) {
    for (int gap = run / 2; gap > 0; gap /= 2) {
      for (int i = 0; i < kBlockTexels; ++i) {
        if ((i & gap) != 0) continue;
        const int low = (i & run) == 0 ? i : i + gap;
        const int high = low ^ gap;
        const Real low_key = keys[low];
        const Real low_item = items[low];
        const Mask swap = keys[high] < low_key;
        keys[low] = least(low_key, keys[high]);
        keys[high] = most(low_key, keys[high]);
        items[low] = choose(swap, items[high], low_item);
        items[high] = choose(swap, low_item, items[high]);
      }
    }
  }
}

// A block's texels in order along their axis, as the search needs them.
struct Ordering {
  Rgb mean;
  Texels texels;
  // By pair of cuts. The three of a clustering add up to its |S|^2.
  std::array<Real, kPairsOfCuts> shares;
};

REDOUBT_FIT void put_in_order(Reals packed, const Texels& texels, Ordering& order) {
  std::array<Rgb, kCuts> sums;  // P
  sums[0] = {all(0), all(0), all(0)};
  Rgb sum = sums[0];
  for (const Rgb& texel : texels) sum = plus(sum, texel);
  order.mean = times(sum, all(1.0F / kBlockTexels));

  const Rgb axis = principal_axis(texels, order.mean);
  Reals along;
  for (int i = 0; i < kBlockTexels; ++i) along[i] = dot(minus(texels[i], order.mean), axis);
  sort_by(along, packed);

  for (int i = 0; i < kBlockTexels; ++i) {
    order.texels[i] = bytes_of(packed[i]);
    sums[i + 1] = plus(sums[i], minus(order.texels[i], order.mean));
  }
  std::array<Real, kCuts> halves;
  for (int j = 0; j < kCuts; ++j) {
    halves[j] = dot(sums[j], sums[j]) * all(0.5F);
    const Rgb twice = plus(sums[j], sums[j]);
    for (int i = 0; i <= j; ++i) {
      order.shares[pair_of(i, j)] = dot(sums[i], twice) + (halves[i] + halves[j]);
    }
  }
}

// Endpoints, and how much more squared error they leave than those of least squares would.
struct Fit {
  Endpoints endpoints;
  Real loss;
};

// Moving the endpoints by a and b from their best places costs own[0] a^2 + 2 mutual ab + own[1]
// b^2.
struct Stiffness {
  std::array<Real, 2> own;
  Real mutual;
  std::array<Real, 2> recoil;  // how far each should move for a unit of the other's move
};

// Rounds each endpoint down and up in turn, and lets the other make up for that as it best can.
REDOUBT_FIT void round_channel(Fit& fit, int channel, const std::array<Real, 2>& ideal,
                               const Stiffness& stiffness) {
  const float top = top_level(channel);
  Real best = all(kHuge);
  std::array<Real, 2> levels{all(0), all(0)};
  REDOUBT_UNROLL
  for (int choice = 0; choice < 4; ++choice) {
    const int led = choice / 2;
    const int other = 1 - led;
    const Real level = round_down(least(most(ideal[led] * all(top / 255), all(0)), all(top - 1))) +
                       all(static_cast<float>(choice % 2));
    const Real a = value_at(level, channel) - ideal[led];
    const Real wanted =
        ((ideal[other] + (a * stiffness.recoil[other])) * all(top / 255)) + all(0.5F);
    const Real other_level = round_down(least(most(wanted, all(0)), all(top)));
    const Real b = value_at(other_level, channel) - ideal[other];
    const Real loss =
        (a * ((a * stiffness.own[led]) + (b * (stiffness.mutual + stiffness.mutual)))) +
        (b * b * stiffness.own[other]);
    levels[led] = choose(loss < best, level, levels[led]);
    levels[other] = choose(loss < best, other_level, levels[other]);
    best = least(loss, best);
  }
  fit.endpoints[0][channel] = levels[0];
  fit.endpoints[1][channel] = levels[1];
  fit.loss = fit.loss + best;
}

// All that least squares needs of the texels' weights, which are their steps of the first endpoint.
struct Moments {
  Real sum;
  Real squares;
  Rgb of_texels;
};

REDOUBT_FIT Moments moments_of(const Texels& texels, const Reals& weights) {
  Moments moments{all(0), all(0), {all(0), all(0), all(0)}};
  for (int i = 0; i < kBlockTexels; ++i) {
    moments = {moments.sum + weights[i], moments.squares + (weights[i] * weights[i]),
               plus(moments.of_texels, times(texels[i], weights[i]))};
  }
  return moments;
}

REDOUBT_FIT Moments moments_of_runs(const Texels& texels, const Rgb& cuts) {
  Rgb sum{all(0), all(0), all(0)};
  Real place = all(0);
  REDOUBT_UNROLL
  for (const Rgb& texel : texels) {
    const Real weight = one_if(place < cuts[0]) + one_if(place < cuts[1]) + one_if(place < cuts[2]);
    sum = plus(sum, times(texel, weight));
    place = place + all(1);
  }
  return {cuts[0] + cuts[1] + cuts[2], dot(cuts, {all(5), all(3), all(1)}), sum};
}

// Least squares, and then rounding.
REDOUBT_FIT Fit fit_endpoints(const Moments& moments, const Rgb& mean, int steps) {
  const auto& [sum, squares, moment] = moments;
  // If all weights are equal the moment is zero, and any divisor will do.
  const Real spread = most((all(kBlockTexels) * squares) - (sum * sum), all(1));
  const Rgb slope = times(minus(moment, times(mean, sum)), all(1) / spread);
  const Real span = all(static_cast<float>(steps));
  const Rgb first = plus(mean, times(slope, (all(kBlockTexels) * span) - sum));
  const Rgb second = minus(mean, times(slope, sum));

  const Real mutual = (span * sum) - squares;
  const Real rest = (all(kBlockTexels) * span * span) - (span * sum) - mutual;
  const Stiffness stiffness{
      {squares, rest},
      mutual,
      {(all(0) - mutual) / most(squares, all(1)), (all(0) - mutual) / most(rest, all(1))}};
  Fit fit{{}, all(0)};
  REDOUBT_UNROLL
  for (int c = 0; c < 3; ++c) round_channel(fit, c, {first[c], second[c]}, stiffness);
  fit.loss = most(fit.loss, all(0)) / (span * span);
  return fit;
}

// A clustering, and how much it takes off the squared error of the mean alone if nothing is
// rounded.
struct Finalist {
  Real cuts;
  Real gain;
};

// Finds the best clustering in one heat, a strided subset. Clusterings that differ by one texel
// fall in different heats.
REDOUBT_FIT Finalist run_heat(const Ordering& order, const Mode& mode, int heat) {
  Finalist best{all(0), all(-kHuge)};
  for (int i = heat; i < mode.count; i += mode.heats) {
    const auto& [pairs, cuts, scale] = mode.clusterings[i];
    const Real gain =
        (order.shares[pairs[0]] + order.shares[pairs[1]] + order.shares[pairs[2]]) * all(scale);
    best.cuts = choose(best.gain < gain, all(cuts), best.cuts);
    best.gain = most(best.gain, gain);
  }
  return best;
}

// Every clustering is scored, which takes a few operations. Rounding takes hundreds, so only the
// winner of each heat is rounded, and only if it could still come first.
REDOUBT_FIT Endpoints search(const Ordering& order, const Mode& mode) {
  Endpoints best{order.mean, order.mean};
  Real best_gain = all(-kHuge);
  for (int heat = 0; heat < mode.heats; ++heat) {
    const Finalist finalist = run_heat(order, mode, heat);
    if (!any(best_gain < finalist.gain)) continue;
    const Fit fit = fit_endpoints(moments_of_runs(order.texels, bytes_of(finalist.cuts)),
                                  order.mean, mode.steps);
    // A loss is never negative, so a lane that is evaluated only because another needs it cannot
    // win.
    const Real gain = finalist.gain - fit.loss;
    best[0] = either(best_gain < gain, fit.endpoints[0], best[0]);
    best[1] = either(best_gain < gain, fit.endpoints[1], best[1]);
    best_gain = most(best_gain, gain);
  }
  return best;
}

REDOUBT_FIT Endpoints solid_endpoints(const Rgb& colour, const Mode& mode) {
  Endpoints endpoints;
  for (int c = 0; c < 3; ++c) {
    const Real value = round_down(colour[c] + all(0.5F));
    endpoints[0][c] = look_up(mode.solid[c][0].data(), value);
    endpoints[1][c] = look_up(mode.solid[c][1].data(), value);
  }
  return endpoints;
}

// A finished block, and its squared error once decoded.
struct Encoding {
  Words words;
  Real error;
};

REDOUBT_FIT Real word_of(const Rgb& levels) { return dot(levels, {all(2048), all(32), all(1)}); }

// Gives each texel the nearest colour that these endpoints make, and keeps the block if it is
// better. Returns those colours as weights, for moments_of().
REDOUBT_FIT Reals offer(Encoding& best, const Texels& texels, const Endpoints& endpoints,
                        int steps) {
  // The order of the endpoints tells a decoder the mode. If they are equal, so are all the colours,
  // and every texel takes the first.
  const Real word_a = word_of(endpoints[0]);
  const Real word_b = word_of(endpoints[1]);
  const Mask swap = steps == 3 ? word_a < word_b : word_b < word_a;
  Words words{choose(swap, word_b, word_a), choose(swap, word_a, word_b), all(0), all(0)};
  const Rgb first = values_at(either(swap, endpoints[1], endpoints[0]));
  const Rgb second = values_at(either(swap, endpoints[0], endpoints[1]));
  std::array<Rgb, 4> palette;  // by steps from the first
  for (int step = 0; step <= steps; ++step) {
    const Rgb sum = plus(times(first, all(static_cast<float>(steps - step))),
                         times(second, all(static_cast<float>(step))));
    // The half keeps an exact multiple from falling just short.
    palette[step] = floors(
        times(plus(sum, {all(0.5F), all(0.5F), all(0.5F)}), all(1 / static_cast<float>(steps))));
  }

  const Real span = all(static_cast<float>(steps));
  Reals weights;
  Real error = all(0);
  for (int i = kBlockTexels - 1; i >= 0; --i) {
    Real nearest = all(kHuge);
    Real taken = all(0);
    REDOUBT_UNROLL
    for (int step = 0; step < 4; ++step) {
      if (step > steps) continue;
      const Rgb off = minus(texels[i], palette[step]);
      const Real away = dot(off, off);
      taken = choose(away < nearest, all(static_cast<float>(step)), taken);
      nearest = least(away, nearest);
    }
    error = error + nearest;
    weights[i] = span - taken;
    const Real index = choose(all(0) < taken, choose(taken < span, taken + all(1), all(1)), all(0));
    words[2 + (i / 8)] = (words[2 + (i / 8)] * all(4)) + index;
  }

  const Mask wins = error < best.error;
  for (int i = 0; i < kBlockWords; ++i) best.words[i] = choose(wins, words[i], best.words[i]);
  best.error = least(error, best.error);
  return weights;
}

// From the texels as gather_block() gives them.
REDOUBT_FIT Words fit_block(const Reals& packed, const Tables& modes) {
  Texels texels;
  for (int i = 0; i < kBlockTexels; ++i) texels[i] = bytes_of(packed[i]);
  Ordering order;
  put_in_order(packed, texels, order);

  Encoding best{{all(0), all(0), all(0), all(0)}, all(kHuge)};
  for (const Mode& mode : modes) {
    offer(best, texels, solid_endpoints(order.mean, mode), mode.steps);
    if (!any(all(0) < best.error)) break;
    const Reals weights = offer(best, texels, search(order, mode), mode.steps);
    // Rounding has moved the colours, so texels may now belong to other clusters.
    offer(best, texels,
          fit_endpoints(moments_of(texels, weights), order.mean, mode.steps).endpoints, mode.steps);
  }
  return best.words;
}
