// `redoubt mode pack` and `redoubt mode unpack`: a mode as one file.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>

#include "server/app/subcommands.hpp"
#include "server/content/content.hpp"
#include "server/engine/pool.hpp"
#include "server/pack/collect.hpp"
#include "server/pack/content_finder.hpp"
#include "server/reload/loader.hpp"
#include "server/terrain/ground_image.hpp"
#include "server/texture/image_file.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/cpu.hpp"

namespace redoubt::app {
namespace {

struct ModeOptions {
  std::string game;
  std::string rules;
  std::vector<std::string> maps;
  std::string data_dir;
  std::string pack;
  std::string output;
};

std::string describe_pack(const pack::ModePack& mode) {
  std::vector<std::string> maps(mode.maps.size());
  std::ranges::transform(mode.maps, maps.begin(), pack::offered_name);
  const std::string with_maps =
      fmt::format(" and the map{} {}", maps.size() > 1 ? "s" : "", fmt::join(maps, ", "));
  return fmt::format("the rules {}{}, {} file{}", pack::offered_name(mode.rules),
                     maps.empty() ? "" : with_maps, mode.files.size(),
                     mode.files.size() > 1 ? "s" : "");
}

void print_packed_paths(const pack::ModePack& mode) {
  for (const auto& [path, bytes] : mode.files) {
    fmt::print("  {}, {} bytes\n", escape_for_terminal(path), bytes.size());
  }
}

// A server passes over a bad one, so any file at all could be packed as the image.
Result<> check_ground_image(const std::filesystem::path& map_file) {
  const std::filesystem::path image = terrain::ground_image_of(map_file);
  if (image.empty()) return {};
  return texture::load_image(image).map([](const texture::Image& /*decoded*/) {});
}

Result<std::string> require_file(std::string name_or_path) {
  if (content::is_path(name_or_path)) return name_or_path;
  return fail({}, quote(name_or_path) + " is bundled, so every server has it already",
              "pack only your own files");
}

// Each file is loaded where it is, so that an error names the file that the author edits.
Result<pack::ModePack> collect_mode(const game::GameType& game, const ModeOptions& options,
                                    pack::ContentFinder& finder) {
  const Result<std::string> rules = finder.find_rules(game, options.rules).and_then(require_file);
  if (!rules) return fail(rules.error());
  if (const auto loaded = game.load_rules(*rules); !loaded) return fail(loaded.error());
  std::vector<std::filesystem::path> maps;
  for (const std::string& name : options.maps) {
    const Result<std::string> map = finder.find_map(game, name).and_then(require_file);
    if (!map) return fail(map.error());
    if (const auto loaded = content::load_map(*map); !loaded) return fail(loaded.error());
    if (const Result<> image = check_ground_image(*map); !image) return fail(image.error());
    maps.emplace_back(*map);
  }
  return pack::collect(game.name(), *rules, maps);
}

void print_pack_warnings(const reload::Content& mode) {
  std::vector<std::string> warnings = mode.rules->warnings;
  for (const auto& map : mode.maps) {
    if (!map->card().rules.empty()) continue;
    warnings.push_back(
        fmt::format("the map {} names no rules; give it rules = {} to start with these",
                    quote(map->name()), quote(mode.rules->texts.front().name)));
  }
  for (const std::string& warning : warnings) {
    fmt::print(stderr, "warning: {}\n", escape_for_terminal(warning));
  }
}

Result<> pack_mode(const game::Registry& games, const ModeOptions& options) {
  Result<pack::ContentFinder> finder = pack::ContentFinder::for_command(options.data_dir, "");
  if (!finder) return fail(finder.error());
  const Result<pack::ModePack> mode =
      collect_mode(*games.find(options.game).value(), options, *finder);
  if (!mode) return fail(finder->relabel(mode.error()));

  std::filesystem::path file = options.output;
  if (std::error_code ignored; file.empty() || std::filesystem::is_directory(file, ignored)) {
    file /= pack::offered_name(mode->rules) + std::string(pack::kExtension);
  }
  if (lower_case(file.extension().string()) != pack::kExtension) {
    return fail(file.string(),
                fmt::format("a server offers only packs whose names end in {}", pack::kExtension));
  }
  const std::string bytes = pack::encode(*mode);
  Result<reload::Content> loaded;
  engine::Pool(platform::usable_cpus()).run([&] {
    engine::PoolFork fork;
    loaded = reload::Loader(games).load_pack(bytes, file.string(), fork).content;
  });
  if (!loaded) return fail(loaded.error());
  print_pack_warnings(*loaded);
  return write_file(file, bytes).map([&] {
    fmt::print("{}, {} bytes\n", escape_for_terminal(file.string() + ": " + describe_pack(*mode)),
               bytes.size());
    print_packed_paths(*mode);
  });
}

Result<> unpack_mode(const ModeOptions& options) {
  const Result<pack::ModePack> mode = pack::read_pack(options.pack);
  if (!mode) return fail(mode.error());
  const std::string folder =
      options.output.empty() ? pack::offered_name(options.pack) : options.output;
  return pack::write_files(*mode, folder).map([&] {
    fmt::print("{}\n", escape_for_terminal(folder + ": " + describe_pack(*mode)));
    print_packed_paths(*mode);
  });
}

}  // namespace

Job declare_mode(const game::Registry& games, CLI::App& command) {
  auto options = std::make_shared<ModeOptions>();
  command.require_subcommand(1);
  CLI::App* packer = command.add_subcommand(
      "pack", "Validate rules, their script and any maps, and write them to one file");
  packer->add_option("rules", options->rules, "A .toml file, or a name with --data-dir")
      ->required();
  packer->add_option("--map", options->maps, "A map to include, given likewise; may be repeated")
      ->allow_extra_args(false);
  packer->add_option("-o,--out", options->output, "The file to write, or its folder [NAME.rdm]")
      ->type_name("FILE");
  declare_data_dir(*packer, options->data_dir);
  declare_game(games, *packer, options->game);

  CLI::App* unpacker =
      command.add_subcommand("unpack", "Write a pack's files out, laid out as in a data folder");
  unpacker->add_option("file", options->pack, "A .rdm file")->required();
  unpacker->add_option("-o,--out", options->output, "The folder to write to [NAME]")
      ->type_name("DIR");
  return [&games, options, packer] {
    return packer->parsed() ? pack_mode(games, *options) : unpack_mode(*options);
  };
}

}  // namespace redoubt::app
