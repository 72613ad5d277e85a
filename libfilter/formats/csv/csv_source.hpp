#pragma once

#include <memory>

#include "libfilter/formats/csv/layout.hpp"
#include "libfilter/formats/text_source.hpp"

namespace filter {

std::unique_ptr<Source> make_csv_source(TextOptions text, CsvOptions options = {});

}  // namespace filter
