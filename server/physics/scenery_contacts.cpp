#include "server/physics/scenery_contacts.hpp"

#include <algorithm>
#include <span>

namespace redoubt::physics {
namespace {

constexpr std::ptrdiff_t kPatchPoints = 4;
constexpr float kSamePatchCosine = 0.995F;

// A tower built over part of a wreck must push it aside, and not down into the ground.
Solid rooted(Box box, const Solid& body) {
  if (body.centre.y > box.min.y) box.min.y -= 2 * sum_of(body.half_m);
  return solid_of(box);
}

// Moves the contact that scores highest to the front.
template <class Score>
Vec3 promote(std::span<Contact> contacts, Score score) {
  std::swap(contacts.front(), *std::ranges::max_element(contacts, {}, score));
  return contacts.front().on_mover;
}

// A sphere cannot reach what lies behind the plane of a nearer contact. Such contacts come from the
// seams between triangles or blocks, and would make it hop.
void drop_hidden(Contacts& contacts) {
  for (auto kept = contacts.begin(); contacts.end() - kept > 1; ++kept) {
    promote({kept, contacts.end()}, [](const Contact& c) { return -c.gap_m; });
    const auto hidden = [&](const Contact& c) {
      return glm::dot(c.on_other - kept->on_other, kept->normal) < kFlushM;
    };
    contacts.erase(std::remove_if(kept + 1, contacts.end(), hidden), contacts.end());
  }
}

// Moves to the front the deepest point of a patch, and three that span the most with it.
void promote_outline(std::span<Contact> patch) {
  const Vec3 normal = patch.front().normal;
  const Vec3 a = promote(patch, [](const Contact& c) { return -c.gap_m; });
  const Vec3 b = promote(
      patch.subspan(1), [&](const Contact& c) { return glm::dot(c.on_mover - a, c.on_mover - a); });
  const Vec3 aside = glm::cross(b - a, normal);
  promote(patch.subspan(2), [&](const Contact& c) { return glm::dot(c.on_mover - a, aside); });
  promote(patch.subspan(3), [&](const Contact& c) { return glm::dot(a - c.on_mover, aside); });
}

// Keeps four points of each patch that faces one way, however many triangles it lies on.
void thin_patches(Contacts& contacts) {
  auto first = contacts.begin();
  while (contacts.end() - first > kPatchPoints) {
    auto last = std::partition(first + 1, contacts.end(), [&](const Contact& c) {
      return glm::dot(c.normal, first->normal) > kSamePatchCosine;
    });
    if (last - first > kPatchPoints) {
      promote_outline({first, last});
      last = contacts.erase(first + kPatchPoints, last);
    }
    first = last;
  }
}

}  // namespace

void find_scenery_contacts(const Statics& statics, const Solid& solid, Vec3 travel, Vec3 turn,
                           Contacts& contacts) {
  contacts.clear();
  const Box near = swept(solid.bounds(), travel, kSkinM);
  const auto touch = [&](const auto& piece) { collide(solid, travel, piece, contacts); };
  statics.for_each_box(near, [&](const Box& box) { touch(rooted(box, solid)); });
  statics.scenery().for_each_mesh_triangle(near, touch);
  if (solid.form == Form::sphere) {
    statics.scenery().ground().collide_sphere(solid, travel, contacts);
    drop_hidden(contacts);
  } else {
    statics.scenery().ground().collide_box(solid, travel, turn, contacts);
    thin_patches(contacts);
  }
}

}  // namespace redoubt::physics
