// `redoubt texture`: compresses an image to a DXT1 .dds file.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <memory>

#include "server/app/subcommands.hpp"
#include "server/engine/pool.hpp"
#include "server/texture/backends.hpp"
#include "server/texture/dds.hpp"
#include "server/texture/encoder.hpp"
#include "server/texture/image_file.hpp"
#include "shared/core/file.hpp"
#include "shared/platform/cpu.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::app {
namespace {

namespace fs = std::filesystem;
using texture::Backend;

constexpr int kMaxThreads = 256;

struct TextureOptions {
  std::string image;
  std::string output;
  int threads = platform::usable_cpus();
  std::string backend = "auto";
  bool no_mipmaps = false;
  bool json = false;
};

struct Encoded {
  Result<std::vector<std::uint8_t>> dds;
  Backend backend = Backend::cpu;
  double ms = 0;
};

const char* name_of(Backend backend) {
  if (backend == Backend::plain) return "plain";
  return backend == Backend::cuda ? "cuda" : "cpu";
}

Result<Backend> choose_backend(const TextureOptions& options, texture::Size size) {
  const std::string& name = options.backend;
  if (name == "cpu") return Backend::cpu;
  if (name == "plain") return Backend::plain;
  const int cores = std::min(options.threads, platform::usable_cpus());
  if (name == "auto" && !texture::is_worth_starting_cuda(size, cores)) return Backend::cpu;
  const std::optional<std::string> problem = texture::start_cuda();
  if (!problem) return Backend::cuda;
  if (name == "auto") return Backend::cpu;
  return fail("--backend cuda", *problem, "use --backend cpu");
}

Encoded encode(const texture::Image& image, Backend backend, const TextureOptions& options) {
  engine::Pool pool(backend == Backend::plain ? 1 : options.threads);
  engine::PoolFork fork;
  Encoded encoded{.backend = backend};
  pool.run([&] {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    encoded.dds = texture::encode_dds(image, {backend, !options.no_mipmaps}, fork);
    encoded.ms = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  });
  return encoded;
}

// A write that fails leaves the file as it was.
Result<> write_whole(const fs::path& path, std::span<const std::uint8_t> dds) {
  const std::string_view bytes(reinterpret_cast<const char*>(dds.data()), dds.size());
  std::error_code error;
  // A rename would replace a device, pipe or symlink with a regular file.
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) return write_file(path, bytes);
  const fs::path target = fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : path;

  const fs::path draft = fs::path(target) += ".part";
  Result<> written = write_file(draft, bytes);
  if (written) {
    fs::rename(draft, target, error);
    if (!error) return {};
    written = fail({}, "cannot write the file: " + error.message());
  }
  fs::remove(draft, error);
  return fail(path.string(), written.error().cause);
}

Result<> compress(const TextureOptions& options) {
  std::error_code absent;
  if (fs::equivalent(options.image, options.output, absent)) {
    return fail(options.output, "the output would replace the image", "give it another name");
  }
  const Result<texture::Image> image = texture::load_image(options.image);
  if (!image) return fail(image.error());
  const Result<Backend> backend = choose_backend(options, image->size);
  if (!backend) return fail(backend.error());

  Encoded encoded = encode(*image, *backend, options);
  if (!encoded.dds && options.backend == "auto") {
    log::warn("{}; encoding on the CPU", encoded.dds.error().message());
    encoded = encode(*image, Backend::cpu, options);
  }
  if (!encoded.dds) return fail(encoded.dds.error());
  if (auto written = write_whole(options.output, *encoded.dds); !written) return written;

  const texture::DdsLayout layout = texture::layout_of(image->size, !options.no_mipmaps);
  const double psnr = texture::psnr(*image, decode_level(*encoded.dds, layout.levels.front()));
  if (options.json) {
    fmt::print(R"({{"encode_ms":{:.3f},"psnr":{:.3f},"backend":"{}",)"
               R"("width":{},"height":{},"levels":{},"bytes":{}}})"
               "\n",
               encoded.ms, psnr, name_of(encoded.backend), image->size.width, image->size.height,
               layout.levels.size(), layout.bytes);
  } else {
    fmt::print("{}: {} x {}, {} bytes, {:.2f} dB, in {:.1f} ms with the {} back end\n",
               options.output, image->size.width, image->size.height, layout.bytes, psnr,
               encoded.ms, name_of(encoded.backend));
  }
  return {};
}

}  // namespace

Job declare_texture(CLI::App& command) {
  auto options = std::make_shared<TextureOptions>();
  command.add_option("image", options->image, "A PNG or JPEG file")->required();
  command.add_option("output", options->output, "The .dds file to write")->required();
  command.add_option("--threads", options->threads, "Threads to encode on (every usable core)")
      ->check(CLI::Range(1, kMaxThreads));
  command
      .add_option("--backend", options->backend,
                  "auto takes CUDA for a very large image; plain uses one thread and no SIMD")
      ->check(CLI::IsMember({"auto", "cpu", "cuda", "plain"}));
  command.add_flag("--no-mipmaps", options->no_mipmaps, "Write only the largest level");
  command.add_flag("--json", options->json, "Print the result as JSON");
  return [options] { return compress(*options); };
}

}  // namespace redoubt::app
