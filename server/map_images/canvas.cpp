#include "server/map_images/canvas.hpp"

#include <png.h>

namespace redoubt::map_images {

Result<std::string> encode_png(const Canvas<Colour>& canvas, int samples) {
  const int width = (canvas.width() + samples - 1) / samples;
  const int height = (canvas.height() + samples - 1) / samples;
  std::vector<std::uint8_t> levels;
  levels.reserve(std::size_t{3} * width * height);
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) {
      Colour sum{};
      for (int i = 0; i < samples * samples; ++i) {
        sum += canvas.at((column * samples) + (i % samples), (row * samples) + (i / samples));
      }
      const Colour mean = glm::clamp(sum / static_cast<float>(samples * samples), 0.0F, 255.0F);
      for (int channel = 0; channel < 3; ++channel) {
        levels.push_back(static_cast<std::uint8_t>(mean[channel]));
      }
    }
  }

  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(height),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, levels.data(), 0, nullptr) == 0) {
    return fail({}, std::string("cannot encode the picture: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace redoubt::map_images
