#include "server/terrain/gltf_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "shared/core/file.hpp"
#include "shared/core/text.hpp"

namespace redoubt::terrain {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using Bytes = std::vector<unsigned char>;

constexpr std::size_t kMaxBufferBytes = 128 * kMebibyte;  // of all together
constexpr std::size_t kMaxJsonValues = 2'000'000;
constexpr int kMaxJsonDepth = 64;

// Errors in this file leave their place to open_gltf, unless they know a better one.

struct Chunks {
  std::string_view json;
  std::string_view binary;
};

std::size_t little_endian_at(std::string_view bytes, std::size_t offset) {
  std::size_t value = 0;
  for (std::size_t i = 4; i-- > 0;) {
    value = (value << 8U) | static_cast<unsigned char>(bytes[offset + i]);
  }
  return value;
}

Result<Chunks> split_glb(std::string_view bytes) {
  constexpr std::size_t kHeader = 12;
  constexpr std::size_t kChunkHeader = 8;
  if (bytes.size() < kHeader) return fail({}, "the file is cut off in its header");
  if (little_endian_at(bytes, 4) != 2) return fail({}, "only version 2 of glTF is read");
  const std::size_t size = little_endian_at(bytes, 8);
  if (bytes.size() < size) {
    return fail({},
                fmt::format("the file is cut off: it has {} of its {} bytes", bytes.size(), size));
  }
  Chunks chunks;
  for (std::size_t at = kHeader; at + kChunkHeader <= size;) {
    const std::size_t chunk_size = little_endian_at(bytes, at);
    const std::string_view type = bytes.substr(at + 4, 4);
    at += kChunkHeader;
    if (chunk_size > size - at) return fail({}, "the file is damaged: a chunk runs past its end");
    if (type == "JSON") chunks.json = bytes.substr(at, chunk_size);
    if (type.starts_with("BIN")) chunks.binary = bytes.substr(at, chunk_size);
    at += chunk_size;
  }
  return chunks;
}

// The parsers recurse into nested values, and take a hundred bytes or more for each.
Result<> check_json_size(std::string_view text) {
  std::size_t values = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\\') ++i;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == ']' || letter == '}') --depth;
    if ((letter == '[' || letter == '{') && ++depth > kMaxJsonDepth) {
      return fail({}, fmt::format("the JSON is nested more than {} deep", kMaxJsonDepth));
    }
    if ((letter == ',' || letter == '[' || letter == '{') && ++values > kMaxJsonValues) {
      return fail({}, fmt::format("the JSON has more than {} values", kMaxJsonValues));
    }
  }
  return {};
}

Result<Json> parse_json(const std::string& text, const fs::path& path) {
  if (auto small = check_json_size(text); !small) return fail(small.error());
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) return fail({}, "the file is cut off: its JSON does not end");
    const auto breaks = std::ranges::count(std::string_view(text).substr(0, error.byte - 1), '\n');
    return fail(place_of(path.string(), static_cast<int>(breaks) + 1), "not valid JSON",
                "export the file again as glTF 2.0");
  }
}

// A file that needs an extension to look right is good enough. One that needs it for its shape is
// not.
Result<> check_extensions(const Json& document) {
  for (const std::string& name : document.value("extensionsRequired", std::vector<std::string>())) {
    if (name == "KHR_draco_mesh_compression") {
      return fail({}, "the mesh is compressed with Draco", "export it without compression");
    }
    const auto mentions = [&](std::string_view word) { return name.find(word) != name.npos; };
    if (mentions("_materials_") || mentions("_texture_") || mentions("_lights_")) continue;
    return fail({}, "the file needs the extension " + quote(name),
                "export it without compression or instancing");
  }
  const auto used = document.value("extensionsUsed", std::vector<std::string>());
  if (std::ranges::count(used, "EXT_mesh_gpu_instancing") == 0) return {};
  return fail({}, "the file has GPU instances", "export it without them");
}

std::string percent_decoded(std::string_view uri) {
  std::string decoded;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    const char* digits = uri.data() + i + 1;
    unsigned char byte = 0;
    const bool escape = uri[i] == '%' && i + 2 < uri.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(byte) : uri[i];
    if (escape) i += 2;
  }
  return decoded;
}

Result<Bytes> read_buffer(const std::string& uri, std::string_view binary, const fs::path& folder) {
  if (uri.empty()) return Bytes(binary.begin(), binary.end());
  if (uri.starts_with("data:")) {
    Bytes bytes;
    std::string type;
    if (tinygltf::DecodeDataURI(&bytes, type, uri, 0, false)) return bytes;
    return fail({}, "an embedded buffer is not binary data in base64");
  }
  std::string name = percent_decoded(uri);
  std::ranges::replace(name, '\\', '/');
  const fs::path relative = fs::path(name).lexically_normal();
  if (name.find_first_of(std::string_view(":\0", 2)) != std::string::npos ||
      relative.has_root_path() || *relative.begin() == "..") {
    return fail({}, fmt::format("the buffer {} is outside the file's folder", quote(uri)),
                "put it beside the file, or export a .glb");
  }
  const Result<std::string> bytes = read_file(folder / relative, kMaxBufferBytes);
  if (bytes) return Bytes(bytes->begin(), bytes->end());
  return fail({}, fmt::format("its buffer {}: {}", quote(name), bytes.error().cause),
              "keep the two together, or export a .glb");
}

Result<> add_buffers(const Json& document, std::string_view binary, const fs::path& folder,
                     tinygltf::Model& model) {
  std::size_t total = 0;
  for (const Json& buffer : document.value("buffers", Json::array())) {
    Result<Bytes> bytes = read_buffer(buffer.value("uri", ""), binary, folder);
    if (!bytes) return fail(bytes.error());
    // A double takes any number that the file holds, and an integer does not.
    if (const double size = buffer.value("byteLength", 0.0); size > std::ssize(*bytes)) {
      return fail({}, fmt::format("buffer {} is cut off: it has {} of its {} bytes",
                                  model.buffers.size(), bytes->size(), size));
    }
    total += bytes->size();
    if (total > kMaxBufferBytes) {
      return fail({},
                  fmt::format("the buffers hold more than {} MiB", kMaxBufferBytes / kMebibyte));
    }
    model.buffers.emplace_back().data = std::move(*bytes);
  }
  return {};
}

// The library would open any path that the file names, and decode its images, so it is shown only
// the parts that give the geometry its structure.
Result<tinygltf::Model> read_structure(const Json& document) {
  Json kept = Json::object();
  for (const char* key :
       {"asset", "scene", "scenes", "nodes", "meshes", "accessors", "bufferViews"}) {
    if (document.contains(key)) kept[key] = document[key];
  }
  if (!kept.value("/asset/version"_json_pointer, std::string()).starts_with("2.")) {
    return fail({}, "this is not a glTF 2.0 file");
  }
  const std::string text = kept.dump();
  tinygltf::Model model;
  std::string problem;
  std::string warning;
  // Some faults leave the result true, and drop the part that has them.
  if (tinygltf::TinyGLTF().LoadASCIIFromString(&model, &problem, &warning, text.data(),
                                               static_cast<unsigned>(text.size()), "") &&
      problem.empty()) {
    return model;
  }
  return fail({}, "not valid glTF: " + printable(problem.substr(0, problem.find('\n'))));
}

Result<tinygltf::Model> read_document(std::string_view bytes, const fs::path& path) {
  const Result<Chunks> chunks = bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{bytes};
  if (!chunks) return fail(chunks.error());
  const Result<Json> document = parse_json(clean_text(chunks->json), path);
  if (!document) return fail(document.error());
  if (auto known = check_extensions(*document); !known) return fail(known.error());
  Result<tinygltf::Model> model = read_structure(*document);
  if (!model) return model;
  const Result<> added = add_buffers(*document, chunks->binary, path.parent_path(), *model);
  if (!added) return fail(added.error());
  return model;
}

}  // namespace

Result<tinygltf::Model> open_gltf(std::string_view bytes, const fs::path& path) {
  try {
    return read_document(bytes, path).map_error([&](Error error) {
      if (error.place.empty()) error.place = path.string();
      return error;
    });
  } catch (const Json::exception&) {
    return fail(path.string(), "not valid glTF: a value has the wrong type or size");
  }
}

}  // namespace redoubt::terrain
