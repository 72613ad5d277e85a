#include "tools/jobs/explain.hpp"

#include "libfilter/driver/batch_source.hpp"
#include "libfilter/process/program.hpp"
#include "libfilter/record/builder.hpp"

namespace filter {

std::unique_ptr<Source> explain_pipeline(const PipelineRequest& request) {
  const std::vector<Command> commands = parse_pipeline(request.text).commands;
  const std::vector<Seat> seats = place_stages(commands, request.placement);
  RecordBuilder records;
  for (size_t i = 0; i < commands.size(); ++i) {
    find_program(commands[i][0]);
    records.add("stage", Value::of_integer(static_cast<int64_t>(i + 1)));
    records.add("tool", Value::of_text(commands[i][0]));
    records.add("mode", Value::of_text(name_of(seats[i].mode)));
    records.add("process", Value::of_integer(static_cast<int64_t>(seats[i].process)));
    records.end_record(i);
  }
  Batch batch;
  records.finish(batch);
  batch.fields_known = true;
  return make_batch_source({std::move(batch)});
}

}  // namespace filter
