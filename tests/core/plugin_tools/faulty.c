/* A stage that labels every word "x" or "y", built once for each value of FAULT. */
#include <stdlib.h>
#include <string.h>
#include <tagline/abi.h>
#include <time.h>

enum Fault {
  sound,
  twin,
  upgraded,
  extended,
  newer_abi,
  bad_default,
  needs_file,
  crashes_on_opening,
  crashes,
  hangs,
  exits,
  fails_silently,
  symbol_out_of_range,
  too_few_rows,
  fears_empty,
  fears_huge,
  remembers,
  sees_batch,
  shares_state,
  trains_unsteadily,
  keeps_outside_blob,
  trusts_blob,
  missing_symbol,
  no_entry
};
static const enum Fault fault = FAULT;
/* NOLINTBEGIN(misc-redundant-expression): each build compares FAULT with itself somewhere. */

static uint32_t calls;
static uint32_t learnt;
static _Atomic int running;

static tagline_status create(const tagline_host* host, const tagline_setup* setup, void** stage) {
  (void)host;
  setup->read(setup->context, (tagline_string){"word", 4}, TAGLINE_LABELS, 0, NULL);
  setup->write(setup->context, (tagline_string){"", 0}, TAGLINE_LABELS, TAGLINE_ROWS_OF_VIEW);
  *stage = NULL;
  return TAGLINE_OK;
}

static void destroy(void* stage) { (void)stage; }

static uint32_t choose_symbol(const tagline_view* view) {
  if (fault == symbol_out_of_range) return 2;
  if (fault == remembers) return calls++ > 0;
  if (fault == sees_batch) return view->document_count > 1;
  if (fault != shares_state) return learnt;
  ++running;
  nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
  return --running > 0;
}

static tagline_status run(const void* stage, const tagline_host* host, const tagline_batch* batch,
                          const tagline_output* output, void** scratch) {
  (void)stage, (void)host, (void)scratch;
  const uint32_t units = batch->inputs[0]->row_count;
  if (fault == crashes || (fault == fears_empty && units == 0)) abort();
  if (fault == fears_huge && batch->inputs[0]->dictionary.count > UINT16_MAX) abort();
  if (fault == hangs) nanosleep(&(struct timespec){.tv_sec = 1000}, NULL);
  if (fault == exits) exit(0);
  if (fault == fails_silently) return TAGLINE_FAILED;

  const uint32_t symbol = choose_symbol(batch->view);
  uint32_t* symbols = calloc(units + 1, sizeof *symbols);
  for (uint32_t unit = 0; unit < units; ++unit) symbols[unit] = symbol;
  const tagline_layer layer = {.size = sizeof layer,
                               .kind = TAGLINE_LABELS,
                               .dictionary = {2, (const uint32_t[]){0, 1, 2}, "xy"},
                               .row_count = fault == too_few_rows ? units - 1 : units,
                               .symbols = symbols};
  const tagline_status status = output->write_layer(output->context, 0, &layer);
  free(symbols);
  return status;
}

static tagline_status train(const void* stage, const tagline_host* host,
                            const tagline_training* training) {
  (void)stage, (void)host;
  if (fault == keeps_outside_blob) learnt = 1;
  const uint32_t weight = fault == trains_unsteadily ? calls++ : 0;
  return training->save(training->context, &weight, sizeof weight);
}

static tagline_status load(void* stage, const tagline_host* host, const tagline_blob* blob) {
  (void)stage, (void)host;
  if (fault == trusts_blob && blob->size == 0) abort();
  return TAGLINE_OK;
}

static const void* ability(const char* id) {
  static const tagline_train_ability trainer = {.size = sizeof trainer,
                                                .learns_from = TAGLINE_LEARNS_FROM_FILES,
                                                .layout = FAULT == upgraded ? 2 : 1,
                                                .train = train,
                                                .load = load};
  return strcmp(id, TAGLINE_ABILITY_TRAIN) == 0 ? &trainer : NULL;
}

#ifdef FAULT_no_entry
#define tagline_plugin_entry another_name
#endif
void defined_nowhere(void);

const tagline_plugin* tagline_plugin_entry(void) {
  static const tagline_option number = {.size = sizeof number,
                                        .type = TAGLINE_TYPE_INTEGER,
                                        .name = "number",
                                        .help = "Unused",
                                        .default_value = FAULT == bad_default ? "many" : "1"};
  static const tagline_option file = {.size = sizeof file,
                                      .type = TAGLINE_TYPE_PATH,
                                      .flags = TAGLINE_OPTION_REQUIRED,
                                      .name = "file",
                                      .help = "Unused"};
  static const tagline_option* const options[] = {FAULT == needs_file ? &file : &number};
  static const tagline_plugin plugin = {
      .size = sizeof plugin,
      .abi_version = TAGLINE_ABI_VERSION + (FAULT == newer_abi),
      .name = "faulty",
      .version = FAULT == upgraded || FAULT == extended ? "2.0" : "1.0",
      .summary = "Breaks one rule",
      .option_count = FAULT == extended || FAULT == bad_default || FAULT == needs_file,
      .options = options,
      .create = create,
      .destroy = destroy,
      .run = run,
      .ability = ability};
  if (fault == crashes_on_opening) abort();
#ifdef FAULT_missing_symbol
  defined_nowhere();
#endif
  return &plugin;
}
/* NOLINTEND(misc-redundant-expression) */
