#pragma once

#include <curl/curl.h>

#include <memory>
#include <string>

namespace filter {

// A URL of any scheme, as libcurl reads it.
class Url {
 public:
  explicit Url(const std::string& text)
      : is_valid_(curl_url_set(parts_.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME) ==
                  CURLUE_OK) {}

  bool is_valid() const { return is_valid_; }

  // Empty if it has none.
  std::string part(CURLUPart which, unsigned flags = 0) const {
    char* value = nullptr;
    curl_url_get(parts_.get(), which, &value, flags);
    const std::unique_ptr<char, decltype(&curl_free)> owner(value, curl_free);
    return value == nullptr ? "" : value;
  }

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts_{curl_url(), curl_url_cleanup};
  bool is_valid_;
};

}  // namespace filter
