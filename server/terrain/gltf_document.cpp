// TinyGLTF has no limits, opens any path that a file names, decodes every image, and refuses what
// compression leaves out of a file. So the JSON is checked and edited before the library loads it.
#include "server/terrain/gltf_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "server/terrain/gltf_json.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::terrain {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::size_t kMaxBufferBytes = 128 * kMebibyte;  // of all together
constexpr std::size_t kMaxProblemBytes = 160;             // the library quotes a whole data URI

// Confines a buffer's file to the scene's folder.
Result<fs::path> buffer_path(const std::string& uri) {
  std::string name = percent_decode(uri).value_or(uri);  // some exporters escape nothing
  std::ranges::replace(name, '\\', '/');
  fs::path relative = fs::path(name).lexically_normal();
  if (name.find_first_of(std::string_view(":\0", 2)) != std::string::npos ||
      relative.has_root_path() || *relative.begin() == "..") {
    return fail({}, fmt::format("the buffer {} is outside the file's folder", quote(uri)),
                "put it beside the file, or export a .glb");
  }
  return relative;
}

// The library wants the file's exact size, and reads "+" as a space.
Result<> resolve_file(Json& buffer, const fs::path& folder) {
  const Result<fs::path> relative = buffer_path(buffer.at("uri").get<std::string>());
  if (!relative) return fail(relative.error());
  const std::string name = relative->generic_string();
  std::error_code error;
  const std::uintmax_t size = fs::file_size(folder / *relative, error);
  if (error) {
    return fail({}, fmt::format("its buffer {}: {}", quote(name), lower_case(error.message())),
                "keep the two together, or export a .glb");
  }
  if (const double stated = buffer.value("byteLength", 0.0); stated > static_cast<double>(size)) {
    return fail({}, fmt::format("its buffer {} is cut off: it has {} of its {} bytes", quote(name),
                                size, stated));
  }
  buffer = {{"uri", percent_encode(name)}, {"byteLength", size}};
  return {};
}

// The library wants an embedded buffer's exact size too.
Result<> measure_embedded(Json& buffer, const std::string& uri) {
  if (!tinygltf::IsDataURI(uri)) return fail({}, "an embedded buffer is not binary data in base64");
  const std::size_t size = (uri.find_last_not_of('=') - uri.find(',')) * 3 / 4;
  if (const double stated = buffer.value("byteLength", 0.0); stated > static_cast<double>(size)) {
    return fail(
        {}, fmt::format("an embedded buffer is cut off: it has {} of its {} bytes", size, stated));
  }
  buffer["byteLength"] = size;
  return {};
}

// It only gives compressed views a size, and is never read.
bool is_meshopt_fallback(const Json& buffer, std::size_t index) {
  return (index > 0 && !buffer.contains("uri")) ||
         buffer.value("/extensions/EXT_meshopt_compression/fallback"_json_pointer, false) ||
         buffer.value("/extensions/KHR_meshopt_compression/fallback"_json_pointer, false);
}

bool is_placeholder(const Json& buffer, std::size_t index) {
  return is_meshopt_fallback(buffer, index) || buffer.value("byteLength", 1.0) == 0;
}

constexpr std::size_t kMaxBufferFiles = 256;

// Each file once, from the scene's folder. It stops at the first one over the limit.
std::vector<fs::path> buffer_names(const Json& buffers) {
  std::set<fs::path> names;
  for (std::size_t index = 0; index < buffers.size() && names.size() <= kMaxBufferFiles; ++index) {
    const Json& buffer = buffers.at(index);
    const std::string uri = buffer.value("uri", "");
    if (uri.empty() || uri.starts_with("data:") || is_placeholder(buffer, index)) continue;
    if (const Result<fs::path> name = buffer_path(uri)) names.insert(name->lexically_normal());
  }
  return {names.begin(), names.end()};
}

Result<> prepare_buffers(Json& buffers, const fs::path& folder) {
  if (buffer_names(buffers).size() > kMaxBufferFiles) {
    return fail({}, fmt::format("its buffers are in more than {} files", kMaxBufferFiles),
                "export a .glb");
  }
  double total = 0;  // a double takes any number that the file holds, and an integer does not
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    Json& buffer = buffers.at(index);
    const std::string uri = buffer.value("uri", "");
    if (is_placeholder(buffer, index)) {
      buffer = {{"uri", "data:application/octet-stream;base64,AA=="}, {"byteLength", 1}};
    } else if (!uri.empty()) {
      Result<> found =
          uri.starts_with("data:") ? measure_embedded(buffer, uri) : resolve_file(buffer, folder);
      if (!found) return found;
    }
    total += buffer.value("byteLength", 0.0);
    if (total > kMaxBufferBytes) {
      return fail({},
                  fmt::format("the buffers hold more than {} MiB", kMaxBufferBytes / kMebibyte));
    }
  }
  return {};
}

Result<Json> geometry_of(Json document, const fs::path& folder) {
  Json kept = Json::object();
  for (const char* key :
       {"asset", "scene", "scenes", "nodes", "meshes", "accessors", "bufferViews", "buffers"}) {
    if (document.contains(key)) kept[key] = std::move(document[key]);
  }
  for (Json& mesh : kept["meshes"]) {
    for (Json& primitive : mesh["primitives"]) {
      // Draco's stream has the indices, so their accessor has no view.
      if (primitive.contains("/extensions/KHR_draco_mesh_compression"_json_pointer)) {
        primitive.erase("indices");
      }
    }
  }
  return prepare_buffers(kept["buffers"], folder).map([&] { return std::move(kept); });
}

// What comes before the JSON in a GLB file.
struct GlbHeader {
  std::uint32_t magic, version, file_bytes, json_bytes, json_type;
};

Result<GlbHeader> read_header(std::string_view glb) {
  GlbHeader header{};
  if (glb.size() < sizeof header) return fail({}, "the file is cut off in its header");
  std::memcpy(&header, glb.data(), sizeof header);
  if (header.version != 2) return fail({}, "only version 2 of glTF is read");
  if (glb.size() < header.file_bytes) {
    return fail({}, fmt::format("the file is cut off: it has {} of its {} bytes", glb.size(),
                                header.file_bytes));
  }
  if (sizeof header + std::uint64_t{header.json_bytes} > header.file_bytes) {
    return fail({}, "the file is damaged: its JSON runs past its end");
  }
  return header;
}

std::string with_json(std::string_view glb, GlbHeader header, std::string json) {
  const std::string_view rest =
      glb.substr(0, header.file_bytes).substr(sizeof header + header.json_bytes);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  header.json_bytes = static_cast<std::uint32_t>(json.size());
  header.file_bytes = static_cast<std::uint32_t>(sizeof header + json.size() + rest.size());
  std::string edited(reinterpret_cast<const char*>(&header), sizeof header);
  // TinyGLTF 2.7 lets the binary chunk run 8 bytes past the end.
  edited.append(json).append(rest).append(8, '\0');
  return edited;
}

Result<> load(GltfDocument& document, const std::string& bytes, const fs::path& folder) {
  tinygltf::TinyGLTF library;
  std::string problem;
  std::string warning;
  const auto size = static_cast<unsigned>(bytes.size());
  const bool loaded =
      bytes.starts_with("glTF")
          ? library.LoadBinaryFromMemory(&document, &problem, &warning,
                                         reinterpret_cast<const unsigned char*>(bytes.data()), size,
                                         folder.string())
          : library.LoadASCIIFromString(&document, &problem, &warning, bytes.data(), size,
                                        folder.string());
  // Some faults leave the result true, and drop the part that has them.
  if (loaded && problem.empty()) return {};
  return fail({}, "not valid glTF: " +
                      printable(problem.substr(0, std::min(problem.find('\n'), kMaxProblemBytes))));
}

Result<Json> json_in(std::string_view bytes, const fs::path& path) {
  if (!bytes.starts_with("glTF")) return parse_gltf_json(bytes, path.string());
  return read_header(bytes).and_then([&](const GlbHeader& header) {
    return parse_gltf_json(bytes.substr(sizeof header, header.json_bytes), path.string());
  });
}

Result<GltfDocument> read_document(std::string_view bytes, const fs::path& path) {
  Result<Json> json = json_in(bytes, path);
  if (!json) return fail(json.error());

  GltfDocument document;
  for (const Json& material : (*json)["materials"]) {
    document.is_double_sided.push_back(material.contains("doubleSided") &&
                                       material["doubleSided"] == true);
  }
  const Result<Json> geometry = geometry_of(std::move(*json), path.parent_path());
  if (!geometry) return fail(geometry.error());
  const std::string edited = bytes.starts_with("glTF")
                                 ? with_json(bytes, read_header(bytes).value(), geometry->dump())
                                 : geometry->dump();
  return load(document, edited, path.parent_path()).map([&] { return std::move(document); });
}

}  // namespace

Result<GltfDocument> open_gltf(std::string_view bytes, const fs::path& path) {
  try {
    return read_document(bytes, path).map_error([&](Error error) {
      if (error.place.empty()) error.place = path.string();
      return error;
    });
  } catch (const Json::exception&) {
    return fail(path.string(), "not valid glTF: a value has the wrong type or size");
  }
}

std::vector<fs::path> buffer_files(std::string_view bytes, const fs::path& path) {
  std::vector<fs::path> files;
  try {
    const Json buffers = json_in(bytes, path).value_or(Json::object()).value("buffers", Json());
    for (const fs::path& name : buffer_names(buffers)) files.push_back(path.parent_path() / name);
  } catch (const Json::exception&) {
    files.clear();
  }
  return files;
}

}  // namespace redoubt::terrain
