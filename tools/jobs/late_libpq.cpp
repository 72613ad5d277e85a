// Stands in for libpq, and loads it at the first call. With its two dozen libraries it would be most of the
// time that frun takes to start, once for the job and again for each command, and few jobs need it.
//
// If a function is missing here, the linker takes the library after all, which costs only that time.

#include <dlfcn.h>
#include <libpq-fe.h>

#include "libfilter/base/error.hpp"

namespace filter {
namespace {

void* find_in_libpq(const char* name) {
  static void* const library = [] {
    void* const loaded = dlopen("libpq.so.5", RTLD_LAZY);
    if (loaded == nullptr) fail(ErrorClass::system, "cannot load PostgreSQL's client library: {}", dlerror());
    return loaded;
  }();
  void* const function = dlsym(library, name);
  if (function == nullptr)
    fail(ErrorClass::system, "PostgreSQL's client library is too old: it lacks {}", name);
  return function;
}

}  // namespace
}  // namespace filter

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SLUICE_FORWARD(Result, function, parameters, ...)                                              \
  Result function parameters {                                                                         \
    static auto* const real = reinterpret_cast<decltype(function)*>(filter::find_in_libpq(#function)); \
    return real(__VA_ARGS__);                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libpq names them differently by version
SLUICE_FORWARD(void, PQclear, (PGresult * result), result)
SLUICE_FORWARD(PGconn*, PQconnectdbParams,
               (const char* const* keywords, const char* const* values, int expands), keywords, values,
               expands)
SLUICE_FORWARD(void, PQconninfoFree, (PQconninfoOption * options), options)
SLUICE_FORWARD(PQconninfoOption*, PQconninfoParse, (const char* text, char** message), text, message)
SLUICE_FORWARD(PGresult*, PQdescribePrepared, (PGconn * link, const char* name), link, name)
SLUICE_FORWARD(int, PQenterPipelineMode, (PGconn * link), link)
SLUICE_FORWARD(char*, PQerrorMessage, (const PGconn* link), link)
SLUICE_FORWARD(PGresult*, PQexec, (PGconn * link, const char* query), link, query)
SLUICE_FORWARD(PGresult*, PQexecParams,
               (PGconn * link, const char* command, int count, const Oid* types, const char* const* values,
                const int* sizes, const int* formats, int format),
               link, command, count, types, values, sizes, formats, format)
SLUICE_FORWARD(int, PQexitPipelineMode, (PGconn * link), link)
SLUICE_FORWARD(void, PQfinish, (PGconn * link), link)
SLUICE_FORWARD(void, PQfreemem, (void* memory), memory)
SLUICE_FORWARD(Oid, PQftype, (const PGresult* result, int column), result, column)
SLUICE_FORWARD(PGresult*, PQgetResult, (PGconn * link), link)
SLUICE_FORWARD(int, PQgetisnull, (const PGresult* result, int row, int column), result, row, column)
SLUICE_FORWARD(char*, PQgetvalue, (const PGresult* result, int row, int column), result, row, column)
SLUICE_FORWARD(int, PQnfields, (const PGresult* result), result)
SLUICE_FORWARD(int, PQnparams, (const PGresult* result), result)
SLUICE_FORWARD(int, PQntuples, (const PGresult* result), result)
SLUICE_FORWARD(Oid, PQparamtype, (const PGresult* result, int number), result, number)
SLUICE_FORWARD(int, PQpipelineSync, (PGconn * link), link)
SLUICE_FORWARD(PGresult*, PQprepare,
               (PGconn * link, const char* name, const char* query, int count, const Oid* types), link, name,
               query, count, types)
SLUICE_FORWARD(int, PQputCopyData, (PGconn * link, const char* buffer, int size), link, buffer, size)
SLUICE_FORWARD(int, PQputCopyEnd, (PGconn * link, const char* message), link, message)
SLUICE_FORWARD(char*, PQresultErrorField, (const PGresult* result, int code), result, code)
SLUICE_FORWARD(ExecStatusType, PQresultStatus, (const PGresult* result), result)
SLUICE_FORWARD(int, PQsendPrepare,
               (PGconn * link, const char* name, const char* query, int count, const Oid* types), link, name,
               query, count, types)
SLUICE_FORWARD(int, PQsendQuery, (PGconn * link, const char* query), link, query)
SLUICE_FORWARD(int, PQsendQueryPrepared,
               (PGconn * link, const char* name, int count, const char* const* values, const int* sizes,
                const int* formats, int format),
               link, name, count, values, sizes, formats, format)
SLUICE_FORWARD(PQnoticeProcessor, PQsetNoticeProcessor,
               (PGconn * link, PQnoticeProcessor processor, void* argument), link, processor, argument)
SLUICE_FORWARD(int, PQsocket, (const PGconn* link), link)
SLUICE_FORWARD(ConnStatusType, PQstatus, (const PGconn* link), link)
SLUICE_FORWARD(unsigned char*, PQunescapeBytea, (const unsigned char* text, size_t* size), text, size)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
