#pragma once

// All that a program of one's own needs: see libfilter(3).

#include "libfilter/api/chain.hpp"
#include "libfilter/api/each_record.hpp"
#include "libfilter/cli/tool.hpp"
