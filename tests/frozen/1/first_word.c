/* A plugin of release 1, built against that release's abi.h. It learns the first word of its corpus
 * with its label, and writes that label wherever the word stands. The port `spans` marks the same
 * places, and the port `copy` repeats the labels on a view of its own. */
#include <stdlib.h>
#include <string.h>
#include <tagline/abi.h>

#define STRING(literal) ((tagline_string){literal, sizeof(literal) - 1})

enum { LONGEST = 64 };

typedef struct {
  uint64_t word; /* its hash */
  char label[LONGEST];
} Learnt;

typedef struct {
  Learnt learnt;
  tagline_string other;
} FirstWord;

static tagline_status create(const tagline_host* host, const tagline_setup* setup, void** stage) {
  if (setup->options[0]->text.size >= LONGEST) {
    host->fail(host->context, STRING("this label is too long"), setup->options[0]);
    return TAGLINE_FAILED;
  }
  setup->read(setup->context, STRING("word"), TAGLINE_LABELS, 0, NULL);
  setup->write(setup->context, STRING(""), TAGLINE_LABELS, TAGLINE_ROWS_OF_VIEW);
  setup->write(setup->context, STRING("spans"), TAGLINE_SPANS, TAGLINE_ROWS_OF_VIEW);
  setup->write(setup->context, STRING("copy"), TAGLINE_LABELS, TAGLINE_ROWS_OF_NEW_VIEW);
  FirstWord* self = calloc(1, sizeof *self);
  if (self == NULL) return TAGLINE_FAILED;
  self->other = setup->options[0]->text;
  *stage = self;
  return TAGLINE_OK;
}

static tagline_status train(const void* stage, const tagline_host* host,
                            const tagline_training* training) {
  (void)stage;
  const tagline_layer* words = training->batch->inputs[0];
  const tagline_dictionary labels = training->gold->dictionary;
  const uint32_t* label = &labels.offsets[training->gold->symbols[0]];
  const uint32_t length = label[1] - label[0];
  Learnt learnt = {.word = words->dictionary.hashes[words->symbols[0]]};
  memcpy(learnt.label, labels.bytes + label[0], length < LONGEST ? length : LONGEST - 1);
  host->warn(host->context, STRING("it learns only one word"));
  if (host->progress(host->context, 1, 1, STRING(""), 0) != TAGLINE_OK) return TAGLINE_FAILED;
  return training->save(training->context, &learnt, sizeof learnt);
}

static tagline_status load(void* stage, const tagline_host* host, const tagline_blob* blob) {
  const Learnt* learnt = blob->data;
  if (blob->layout != 1 || blob->size != sizeof *learnt || learnt->label[LONGEST - 1] != '\0') {
    host->fail(host->context, STRING("its blob is damaged"), NULL);
    return TAGLINE_FAILED;
  }
  ((FirstWord*)stage)->learnt = *learnt;
  return TAGLINE_OK;
}

static tagline_status run(const void* stage, const tagline_host* host, const tagline_batch* batch,
                          const tagline_output* output, void** scratch) {
  (void)host, (void)scratch;
  const FirstWord* self = stage;
  const tagline_layer* words = batch->inputs[0];
  const uint32_t* starts = batch->view->sequence_starts;
  const uint32_t sequences = batch->view->sequence_count;
  const uint32_t units = words->row_count;

  char bytes[2 * LONGEST];
  const uint32_t cut = (uint32_t)strlen(self->learnt.label);
  const uint32_t offsets[] = {0, cut, cut + (uint32_t)self->other.size};
  memcpy(bytes, self->learnt.label, cut);
  memcpy(bytes + cut, self->other.data, self->other.size);

  uint32_t* numbers = calloc(2 * ((size_t)units + sequences) + 1, sizeof *numbers);
  tagline_range* ranges = calloc(2 * (size_t)units + 1, sizeof *ranges);
  if (numbers == NULL || ranges == NULL) abort();
  uint32_t* symbols = numbers;
  uint32_t* types = symbols + units;
  uint32_t* parents = types + units;
  uint32_t* span_starts = parents + sequences;
  tagline_range* extents = ranges + units;
  uint32_t found = 0;
  for (uint32_t sequence = 0; sequence < sequences; ++sequence) {
    for (uint32_t unit = starts[sequence]; unit < starts[sequence + 1]; ++unit) {
      extents[unit] = (tagline_range){unit, unit + 1};
      symbols[unit] = words->dictionary.hashes[words->symbols[unit]] != self->learnt.word;
      if (symbols[unit] == 0) ranges[found++] = extents[unit];
    }
    parents[sequence] = sequence;
    span_starts[sequence + 1] = found;
  }

  const tagline_layer labels = {.size = sizeof labels,
                                .kind = TAGLINE_LABELS,
                                .dictionary = {2, offsets, bytes},
                                .row_count = units,
                                .symbols = symbols};
  const tagline_layer spans = {.size = sizeof spans,
                               .kind = TAGLINE_SPANS,
                               .dictionary = labels.dictionary,
                               .row_count = sequences,
                               .row_starts = span_starts,
                               .symbols = types,
                               .ranges = ranges};
  const tagline_view view = {.size = sizeof view,
                             .sequence_count = sequences,
                             .sequence_starts = starts,
                             .parents = parents,
                             .extents = extents};
  const tagline_status status = output->write_layer(output->context, 0, &labels) ||
                                output->write_layer(output->context, 1, &spans) ||
                                output->write_view(output->context, &view) ||
                                output->write_layer(output->context, 2, &labels);
  free(numbers);
  free(ranges);
  return status;
}

static tagline_status inspect(const void* stage, const tagline_host* host, uint32_t top,
                              const tagline_report* report) {
  (void)host, (void)top;
  const char* label = ((const FirstWord*)stage)->learnt.label;
  const tagline_string path[] = {STRING("labels"), {label, strlen(label)}};
  report->text(report->context, STRING("one word\n"));
  report->number(report->context, 2, path, 1);
  return TAGLINE_OK;
}

static const void* ability(const char* id) {
  static const tagline_train_ability trainer = {.size = sizeof trainer,
                                                .learns_from = TAGLINE_LEARNS_FROM_GOLD,
                                                .layout = 1,
                                                .train = train,
                                                .load = load};
  static const tagline_inspect_ability inspector = {.size = sizeof inspector, .inspect = inspect};
  if (strcmp(id, TAGLINE_ABILITY_TRAIN) == 0) return &trainer;
  return strcmp(id, TAGLINE_ABILITY_INSPECT) == 0 ? &inspector : NULL;
}

const tagline_plugin* tagline_plugin_entry(void) {
  static const tagline_option other = {.size = sizeof other,
                                       .type = TAGLINE_TYPE_STRING,
                                       .flags = TAGLINE_OPTION_RUN_TIME,
                                       .name = "other",
                                       .help = "The label of every other word",
                                       .default_value = "X"};
  static const tagline_option* const options[] = {&other};
  static const tagline_plugin plugin = {.size = sizeof plugin,
                                        .abi_version = TAGLINE_ABI_VERSION,
                                        .name = "first_word",
                                        .version = "1.0",
                                        .summary = "Knows the label of one word",
                                        .option_count = 1,
                                        .options = options,
                                        .create = create,
                                        .destroy = free,
                                        .run = run,
                                        .ability = ability};
  return &plugin;
}
