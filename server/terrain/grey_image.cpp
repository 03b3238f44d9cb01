#include "server/terrain/grey_image.hpp"

#include <fmt/format.h>
#include <png.h>

#include <csetjmp>
#include <cstring>
#include <string>

#include "shared/core/check.hpp"

namespace redoubt::terrain {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1A\n";

// libpng reports an error by longjmp, which skips destructors. So each function that calls setjmp
// here owns nothing, and returns false with the reason in problem().
class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : unread_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {
    REDOUBT_CHECK(png_ != nullptr && info_ != nullptr);
    png_set_read_fn(png_, this, on_read);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  bool read_header() {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // the caller's are tighter
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    return true;
  }

  // Each pixel becomes channels() samples of 16 bits, the high byte first.
  bool read_pixels(png_bytepp row_starts) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_expand_16(png_);
    png_set_strip_alpha(png_);
    png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    REDOUBT_CHECK(png_get_rowbytes(png_, info_) == row_bytes());
    png_read_image(png_, row_starts);
    png_read_end(png_, nullptr);
    return true;
  }

  [[nodiscard]] std::size_t columns() const { return png_get_image_width(png_, info_); }
  [[nodiscard]] std::size_t rows() const { return png_get_image_height(png_, info_); }
  [[nodiscard]] std::size_t channels() const {
    return (png_get_color_type(png_, info_) & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1;
  }
  [[nodiscard]] std::size_t row_bytes() const { return columns() * channels() * 2; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->problem_ = message;
    png_longjmp(png, 1);
  }

  static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

  static void on_read(png_structp png, png_bytep into, std::size_t count) {
    std::string_view& unread = static_cast<PngReader*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) png_error(png, "the file is cut off");
    std::memcpy(into, unread.data(), count);
    unread.remove_prefix(count);
  }

  std::string_view unread_;
  std::string problem_;
  png_structp png_;
  png_infop info_;
};

float brightness(const png_byte* pixel, std::size_t channels) {
  const auto sample = [&](std::size_t i) { return (pixel[2 * i] * 256) + pixel[(2 * i) + 1]; };
  // Rec. 601's weights, in whole numbers so that a grey stored as colour keeps its exact level.
  const int level = channels == 1
                        ? sample(0)
                        : ((299 * sample(0)) + (587 * sample(1)) + (114 * sample(2))) / 1000;
  return static_cast<float>(level) / 65535;
}

}  // namespace

Result<GreyImage> decode_png(std::string_view bytes, std::string_view source) {
  const std::string place(source);
  if (!bytes.starts_with(kSignature)) return fail(place, "this is not a PNG image");
  PngReader png(bytes);
  if (!png.read_header()) return fail(place, "cannot read the PNG: " + png.problem());
  if (png.columns() > kMaxImageSide || png.rows() > kMaxImageSide) {
    return fail(place, fmt::format("the image is {} by {} pixels, and the limit is {} a side",
                                   png.columns(), png.rows(), kMaxImageSide));
  }

  std::vector<png_byte> pixels(png.rows() * png.row_bytes());
  std::vector<png_bytep> row_starts(png.rows());
  for (std::size_t row = 0; row < row_starts.size(); ++row) {
    row_starts[row] = &pixels[row * png.row_bytes()];
  }
  if (!png.read_pixels(row_starts.data())) {
    return fail(place, "cannot read the PNG: " + png.problem());
  }

  GreyImage image{static_cast<int>(png.columns()), static_cast<int>(png.rows()),
                  std::vector<float>(png.columns() * png.rows())};
  const std::size_t channels = png.channels();
  for (std::size_t i = 0; i < image.levels.size(); ++i) {
    image.levels[i] = brightness(&pixels[i * channels * 2], channels);
  }
  return image;
}

}  // namespace redoubt::terrain
