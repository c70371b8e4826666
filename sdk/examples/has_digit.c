/* A word feature in plain C, against abi.h alone: labels each word "yes" or "no". */
#include <stdlib.h>
#include <tagline/abi.h>

#define STRING(literal) ((tagline_string){literal, sizeof(literal) - 1})

static tagline_status create(const tagline_host* host, const tagline_setup* setup, void** stage) {
  (void)host;
  setup->read(setup->context, STRING("word"), TAGLINE_LABELS, 0, NULL);
  /* A row for each distinct word, rather than for each token. */
  setup->write(setup->context, STRING(""), TAGLINE_LABELS, TAGLINE_ROWS_OF_SYMBOLS);
  *stage = NULL; /* it has no state */
  return TAGLINE_OK;
}

static tagline_status run(const void* stage, const tagline_host* host, const tagline_batch* batch,
                          const tagline_output* output, void** scratch) {
  (void)stage, (void)scratch;
  const tagline_dictionary words = batch->inputs[0]->dictionary;
  uint32_t* symbols = calloc((size_t)words.count + 1, sizeof *symbols);
  if (symbols == NULL) {
    host->fail(host->context, STRING("out of memory"), NULL);
    return TAGLINE_FAILED;
  }
  for (uint32_t word = 0; word < words.count; ++word) {
    for (uint32_t at = words.offsets[word]; at < words.offsets[word + 1]; ++at) {
      if (words.bytes[at] >= '0' && words.bytes[at] <= '9') symbols[word] = 1;
    }
  }
  static const uint32_t offsets[] = {0, 2, 5};
  const tagline_layer layer = {.size = sizeof layer,
                               .kind = TAGLINE_LABELS,
                               .dictionary = {.count = 2, .offsets = offsets, .bytes = "noyes"},
                               .row_count = words.count,
                               .symbols = symbols};
  const tagline_status status = output->write_layer(output->context, 0, &layer);
  free(symbols); /* the host has made its own copy */
  return status;
}

const tagline_plugin* tagline_plugin_entry(void) {
  static const tagline_plugin plugin = {.size = sizeof plugin,
                                        .abi_version = TAGLINE_ABI_VERSION,
                                        .name = "has-digit",
                                        .version = "1.0",
                                        .summary = "Says whether a word has a digit in it",
                                        .create = create,
                                        .destroy = free,
                                        .run = run};
  return &plugin;
}
