#pragma once

#include <memory>
#include <string>

#include "libfilter/driver/stage.hpp"
#include "libfilter/formats/document.hpp"

namespace filter {

// Formats and compresses on all cores, and writes in order.
std::unique_ptr<Sink> make_file_sink(const std::string& path, std::shared_ptr<Document> document);

}  // namespace filter
