/* The boundary between the tagline runner (the host) and its plugins, in plain C.
 *
 * A plugin exports one function, tagline_plugin_entry. Nothing allocated on one side is freed on
 * the other: a pointer passed in a call is borrowed until that call returns, unless its comment
 * says otherwise. A struct that begins with `size` holds its own sizeof there and only ever grows
 * at its end, so check `size` before reading a member newer than the oldest host you support; the
 * others never change. Text is UTF-8. docs/reference/plugins.md says what else may grow.
 *
 * Functions that return tagline_status give TAGLINE_OK or TAGLINE_FAILED. A plugin calls
 * host->fail before it returns TAGLINE_FAILED, unless it is passing on a failure of the host's. */
#ifndef TAGLINE_ABI_H
#define TAGLINE_ABI_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TAGLINE_ABI_VERSION 1

typedef int32_t tagline_status;
enum { TAGLINE_OK = 0, TAGLINE_FAILED = 1 };

/* Not terminated by a NUL. */
typedef struct tagline_string {
  const char* data;
  size_t size;
} tagline_string;

/* From `begin` up to, but not including, `end`. */
typedef struct tagline_range {
  uint32_t begin;
  uint32_t end;
} tagline_range;

/* ---- Batches ------------------------------------------------------------------------------- */

/* Sequences of units, both numbered through the whole batch. The root view is sentences of words.
 * In a view that a stage derives from another, each sequence has a parent sequence and each unit
 * covers a range of that parent's units. */
typedef struct tagline_view {
  uint32_t size;
  uint32_t sequence_count;
  const uint32_t* sequence_starts; /* sequence_count + 1 unit numbers, the first 0 */

  /* Derived views only. */
  const uint32_t* parents;      /* a sequence of the parent view for each sequence, never falling */
  const uint32_t* ranks;        /* for each sequence, 0 for the best; NULL means all 0 */
  const float* scores;          /* a log probability for each sequence, or NULL */
  const tagline_range* extents; /* for each unit, its units in the parent view */

  /* Filled in by the host. */
  const struct tagline_view* parent; /* NULL in the root view */
  uint32_t document_count;
  const uint32_t* document_starts; /* document_count + 1 sequence numbers */
} tagline_view;

/* The strings that a layer's symbols stand for: symbol s is bytes[offsets[s] .. offsets[s + 1]). */
typedef struct tagline_dictionary {
  uint32_t count;
  const uint32_t* offsets;
  const char* bytes;
  const uint64_t* hashes; /* filled in by the host: XXH3_64bits of each string */
} tagline_dictionary;

enum {
  TAGLINE_LABELS = 1,     /* a row for each unit, of exactly one item */
  TAGLINE_ATTRIBUTES = 2, /* a row for each unit, of any number of items */
  TAGLINE_SPANS = 4,      /* a row for each sequence; items have ranges and may overlap */
  TAGLINE_VALUES = 8,     /* a row for each sequence; items are strings, the best first */
  TAGLINE_DENSE = 16      /* a row for each unit, of `width` floats in `values`; it has no items */
};

/* Ties one span to another of the same sequence. */
typedef struct tagline_link {
  uint32_t from; /* an item */
  uint32_t to;   /* an item */
  uint32_t role; /* a symbol */
} tagline_link;

/* One column of a batch: rows of items, each item a symbol. A plugin may write a dictionary that
 * repeats strings. In the labels and spans that it reads, no two symbols have the same string. */
typedef struct tagline_layer {
  uint32_t size;
  uint32_t kind;
  tagline_dictionary dictionary;
  uint32_t row_count;
  const uint32_t* row_starts;  /* row_count + 1 item numbers; NULL for labels: row r is item r */
  const uint32_t* symbols;     /* for each item */
  const float* values;         /* for each item, its value or probability; NULL means all 1 */
  const tagline_range* ranges; /* spans only: for each item, its units */
  uint32_t link_count;         /* spans only */
  const tagline_link* links;

  /* Filled in by the host. */
  const tagline_view* view;
  const uint32_t* rows; /* attributes and dense: each unit's row if units share rows, else NULL */
  /* The labels layer, usually the words, whose string at a unit alone decides that unit's row in
   * this and every other batch; or NULL. A model may then do its work once for each word. */
  const struct tagline_layer* key;

  /* Dense only: the same in every batch. The host gives such a layer the symbols "0", "1" and so on
   * for its numbers, then "none" for a vector of zeros. To other readers, those are attributes. */
  uint32_t width;

  /* Labels and spans: for each sequence, the probability that the layer is right in all of it; or
   * none. A plugin may write these. Check `size` before reading them. */
  uint32_t sequence_score_count;
  const float* sequence_scores;
} tagline_layer;

/* How much of an output anybody will read. A stage may skip the rest, and need not. */
enum { TAGLINE_WANT_NOTHING = 0, TAGLINE_WANT_SYMBOLS = 1, TAGLINE_WANT_SCORES = 2 };

/* Some whole documents, as one stage sees them. */
typedef struct tagline_batch {
  uint32_t size;
  uint32_t input_count;
  const tagline_layer* const* inputs; /* in the order declared; NULL if optional and absent */
  const tagline_view* view;           /* the stage's view: that of its inputs */
} tagline_batch;

/* Receives a stage's results; the host checks and copies them. */
typedef struct tagline_output {
  uint32_t size;
  void* context;
  const uint8_t* wanted; /* a TAGLINE_WANT_* for each output, in the order declared */
  /* Creates the stage's derived view. Call it before writing any layer on that view. */
  tagline_status (*write_view)(void* context, const tagline_view* view);
  tagline_status (*write_layer)(void* context, uint32_t output, const tagline_layer* layer);
} tagline_output;

/* ---- Options ------------------------------------------------------------------------------- */

enum {
  TAGLINE_TYPE_BOOL = 1,
  TAGLINE_TYPE_INTEGER = 2,
  TAGLINE_TYPE_REAL = 3,
  TAGLINE_TYPE_STRING = 4,
  TAGLINE_TYPE_PATH = 5,     /* a file that exists while training; given as an absolute path */
  TAGLINE_TYPE_FILE_TEXT = 6 /* a small file, given as its text and kept in the model */
};
enum { TAGLINE_SHAPE_ONE = 0, TAGLINE_SHAPE_LIST = 1, TAGLINE_SHAPE_MAP = 2 };
enum {
  TAGLINE_OPTION_REQUIRED = 1,
  TAGLINE_OPTION_RUN_TIME = 2, /* training ignores it, so it may be changed on a trained model */
  /* A string that may name a folder, which is then given as an absolute path; or as "", if a model
   * no longer finds it. */
  TAGLINE_OPTION_OR_FOLDER = 4
};

typedef struct tagline_option {
  uint32_t size;
  uint32_t type;
  uint32_t shape;
  uint32_t flags;
  const char* name;
  const char* help;          /* one line */
  const char* default_value; /* YAML, or NULL */
  const char* choices;       /* strings only: those allowed, as "a|b|c"; or NULL */
  double minimum;            /* numbers only; there are no bounds when minimum == maximum */
  double maximum;
} tagline_option;

/* An option's value, already checked against its declaration. Lives as long as the stage. */
typedef struct tagline_value {
  uint32_t size;
  uint32_t count;                           /* of items, in a list or a map */
  const struct tagline_value* const* items; /* in the order written */
  tagline_string key;                       /* in an item of a map */
  tagline_string text;
  double real;
  int64_t integer; /* also a bool, as 0 or 1 */
} tagline_value;

/* ---- What the host lends ------------------------------------------------------------------- */

typedef struct tagline_host {
  uint32_t size;
  uint32_t thread_count;
  void* context;
  /* Gives the reason for a failure, and the option at fault or NULL. Any thread may call it. */
  void (*fail)(void* context, tagline_string message, const tagline_value* culprit);
  /* Tells the user something; a repeated message is shown once. Any thread may call it. */
  void (*warn)(void* context, tagline_string message);
  /* Reports long work; `total` is 0 if unknown. `measure` names `value`, as "loss" does, or is
   * empty. Fails when the user has asked to stop. */
  tagline_status (*progress)(void* context, uint64_t done, uint64_t total, tagline_string measure,
                             double value);
  /* Calls task(state, i) for each i below `count` on the host's threads, and waits for all. */
  void (*parallel_for)(void* context, uint32_t count, void (*task)(void* state, uint32_t index),
                       void* state);
  /* While training: calls `line` for each line of a UTF-8 file, gzipped or not, without its end. */
  tagline_status (*read_lines)(void* context, tagline_string path,
                               tagline_status (*line)(void* state, tagline_string text,
                                                      uint64_t number),
                               void* state);
  /* While training: splits and normalises texts as the pipeline does its input (at spaces, if it
   * has no tokenizer). Each text is one sequence of *words, which lives until the next such call.
   */
  tagline_status (*tokenize)(void* context, uint32_t count, const tagline_string* texts,
                             const tagline_layer** words);
  /* As read_lines, for a table of words that a program wrote: a line whose word is cut off in
   * mid-character is left out, and the user is told how many were. Check `size` first. */
  tagline_status (*read_whole_lines)(void* context, tagline_string path,
                                     tagline_status (*line)(void* state, tagline_string text,
                                                            uint64_t number),
                                     void* state);
  /* While loading: these bytes of the blob are training text that only `inspect` shows. Unless the
   * stage's option `feature_names` is true, a model saved from now on has a '?' for each. Check
   * `size` first. */
  void (*mark_names)(void* context, tagline_string part);
  /* While training: calls `part` for each stretch of a file's bytes, unpacked if it is gzipped.
   * Check `size` first. */
  tagline_status (*read_bytes)(void* context, tagline_string path,
                               tagline_status (*part)(void* state, tagline_string bytes),
                               void* state);
  /* The same for a file that an exporter makes: a function that the program was given, such as one
   * in Python. `words` are its name, then its arguments. Check `size` first. */
  tagline_status (*read_exported)(void* context, uint32_t count, const tagline_string* words,
                                  tagline_status (*part)(void* state, tagline_string bytes),
                                  void* state);
} tagline_host;

/* ---- Stages -------------------------------------------------------------------------------- */

enum {
  TAGLINE_READ_OPTIONAL = 1,   /* absent, not an error, if nothing writes it */
  TAGLINE_READ_SCORES = 2,     /* the stage needs its scores */
  TAGLINE_READ_FOR_SCORES = 4, /* present, with scores, only when the stage's scores are wanted */
  TAGLINE_READ_ANY_VIEW = 8,   /* need not be on the view that the other inputs share */
  TAGLINE_READ_HELD_OUT = 16,  /* absent from the training set, though not from the dev set */
  TAGLINE_READ_RESTATED = 32 /* the main layer says the same, so is shown and scored in its place */
};
enum {
  TAGLINE_ROWS_OF_VIEW = 0,    /* rows follow the stage's view */
  TAGLINE_ROWS_OF_SYMBOLS = 1, /* a row for each symbol of input 0, decided by its string alone */
  TAGLINE_ROWS_OF_NEW_VIEW = 2 /* rows follow the view that the stage derives from its own */
};

/* What a stage is created from, and where it declares its layers. */
typedef struct tagline_setup {
  uint32_t size;
  uint32_t input_count;
  const tagline_string* inputs;        /* the pipeline's `inputs` */
  const tagline_value* const* options; /* in the order declared; NULL if unset with no default */
  tagline_string name;                 /* of the stage, and so of its main layer */
  tagline_string language;
  void* context;
  /* Declares an input of any of `kinds` and returns its number. Errors point at `origin`. */
  uint32_t (*read)(void* context, tagline_string layer, uint32_t kinds, uint32_t flags,
                   const tagline_value* origin);
  /* Declares the output `name.port`, or `name` if `port` is empty, and returns its number. */
  uint32_t (*write)(void* context, tagline_string port, uint32_t kind, uint32_t rows);
} tagline_setup;

typedef struct tagline_plugin {
  uint32_t size;
  uint32_t abi_version; /* TAGLINE_ABI_VERSION */
  const char* name;     /* what `use:` says: lower-case letters, digits, '-' and '_' */
  const char* version;
  const char* summary; /* one line */
  uint32_t option_count;
  const tagline_option* const* options;

  /* Quick, and reads no file: it also runs wherever a saved model is opened. */
  tagline_status (*create)(const tagline_host* host, const tagline_setup* setup, void** stage);
  void (*destroy)(void* stage);
  /* Called from many threads at once, each with its own *scratch, which is NULL at first and is
   * the plugin's to set. A document's results depend on neither scratch nor the rest of the batch.
   * May be NULL in a stage that declares no output. */
  tagline_status (*run)(const void* stage, const tagline_host* host, const tagline_batch* batch,
                        const tagline_output* output, void** scratch);
  void (*free_scratch)(void* scratch); /* may be NULL if no scratch is ever set */
  /* The struct of functions for one of the ids below, or NULL. May itself be NULL. */
  const void* (*ability)(const char* id);
} tagline_plugin;

/* ---- Ability: training --------------------------------------------------------------------- */

#define TAGLINE_ABILITY_TRAIN "tagline.train/1"

enum {
  TAGLINE_LEARNS_FROM_FILES = 0, /* needs no corpus: it compiles the files in its options */
  TAGLINE_LEARNS_FROM_TEXT = 1,  /* sees the unlabelled data that `fit` names */
  TAGLINE_LEARNS_FROM_GOLD = 2   /* sees the gold that `learn` names, and is jackknifed */
};

/* All that a stage learnt. `data` is aligned to 64 bytes. */
typedef struct tagline_blob {
  const void* data;
  size_t size;
  uint32_t layout;
} tagline_blob;

typedef struct tagline_training {
  uint32_t size;
  uint64_t seed;
  const tagline_batch* batch;     /* the whole training set; NULL when learning from files */
  const tagline_layer* gold;      /* NULL unless learning from gold */
  const tagline_batch* dev_batch; /* NULL unless the stage uses_dev and the data has some */
  const tagline_layer* dev_gold;
  const tagline_blob* previous; /* what `continue` names, or NULL */
  void* context;
  /* Appends to the stage's blob. */
  tagline_status (*save)(void* context, const void* data, size_t size);
  /* Sentences that have weights are repeated in proportion. A weight of 1 is this many copies, so
   * multiply any penalty by it. Check `size` first; 0 means 1. */
  double copies;
  /* Where spans overlap, the tags of `gold` hold only the outermost, and this layer holds them all.
   * Otherwise NULL. Check `size` first. */
  const tagline_layer* gold_spans;
} tagline_training;

typedef struct tagline_train_ability {
  uint32_t size;
  uint32_t learns_from;
  uint32_t layout;       /* the version of the blobs written; the host refuses newer ones */
  uint32_t can_continue; /* whether `train` honours `previous` */
  /* Whether this stage wants dev data. May be NULL. */
  uint32_t (*uses_dev)(const void* stage);
  /* Leaves the stage unchanged, and may run for several folds at once. The same data and seed give
   * the same bytes, whatever the thread count. */
  tagline_status (*train)(const void* stage, const tagline_host* host,
                          const tagline_training* training);
  /* Called once, before any `run`. The blob outlives the stage, and may be damaged. */
  tagline_status (*load)(void* stage, const tagline_host* host, const tagline_blob* blob);
} tagline_train_ability;

/* ---- Ability: calibrating ------------------------------------------------------------------ */

#define TAGLINE_ABILITY_CALIBRATE "tagline.calibrate/1"

/* A stage that learns from gold may correct its scores, having seen how often they come true on
 * held-out sentences. The correction is kept apart from the blob, and must change no label. */
typedef struct tagline_calibrate_ability {
  uint32_t size;
  /* Whether this stage wants to be calibrated. */
  uint32_t (*is_enabled)(const void* stage);
  /* As `train`, on a sample that is `share` of the training set, in about that share of the time.
   * Its model stands in for the whole one on the other sentences. */
  tagline_status (*train_sample)(const void* stage, const tagline_host* host,
                                 const tagline_training* training, double share);
  /* Called after `load`. Saves a correction, fitted on a `batch` and `gold` that the stage has not
   * learnt. `previous`, if any, is one to refine: a stand-in's, or a continued model's. */
  tagline_status (*calibrate)(const void* stage, const tagline_host* host,
                              const tagline_training* held_out);
  /* Called at most once, after `load`, and never during a `run`. The bytes may be damaged. */
  tagline_status (*load_calibration)(void* stage, const tagline_host* host,
                                     const tagline_blob* blob);
} tagline_calibrate_ability;

/* ---- Ability: importing -------------------------------------------------------------------- */

#define TAGLINE_ABILITY_IMPORT "tagline.import/1"

/* A plugin that learns may also take its blob from another tool's model file. The host then opens
 * such a file wherever it opens a model. */
typedef struct tagline_import_ability {
  uint32_t size;
  const char* signature; /* what such a file begins with */
  const char* pipeline;  /* the YAML of a pipeline with just one stage, which uses this plugin */
  /* As `train`, for that stage, with no data: `previous` holds the file, which may be damaged. */
  tagline_status (*convert)(const void* stage, const tagline_host* host,
                            const tagline_training* training);
} tagline_import_ability;

/* ---- Ability: teaching --------------------------------------------------------------------- */

#define TAGLINE_ABILITY_TEACH "tagline.teach/1"

/* A label source learns from gold and derives other gold, as an aligner does. Its outputs are on
 * the root view and exist only in training, where `learn` and `train_on` may name them. Its `run`
 * is never called. */
typedef struct tagline_teach_ability {
  uint32_t size;
  /* Called after `load`, on a whole training or dev set. Writes every output, and sets
   * kept[s], which is 1, to 0 for each sequence that nobody should learn from. */
  tagline_status (*teach)(const void* stage, const tagline_host* host, const tagline_batch* batch,
                          const tagline_layer* gold, const tagline_output* output, uint8_t* kept);
} tagline_teach_ability;

/* ---- Ability: tokenizing ------------------------------------------------------------------- */

#define TAGLINE_ABILITY_TOKENIZE "tagline.tokenize/1"

typedef struct tagline_cuts {
  uint32_t size;
  void* context;
  /* Adds a sentence to text number `text`: byte ranges, in order, none empty or overlapping. */
  tagline_status (*sentence)(void* context, uint32_t text, uint32_t count,
                             const tagline_range* tokens);
  /* Says that token number `token` of the next sentence stands for two words or more, as "au" does
   * for "à" and "le". Tokens come in rising order. Check `size` first. */
  tagline_status (*words)(void* context, uint32_t token, uint32_t count,
                          const tagline_string* words);
} tagline_cuts;

/* A tokenizer is the stage named `word`. It splits raw text into the root view; then, for raw and
 * tokenized input alike, its `run` reads the words as written and writes their normal forms. It
 * writes no other layer, and may learn from files or text. In training it may also read two
 * optional layers of labels: "(spaces)", the text before each word, which is "\n\n" at a
 * paragraph's start; and
 * "(tokens)", the token that begins with each word, or "" further on in a multiword token. */
typedef struct tagline_tokenize_ability {
  uint32_t size;
  /* The texts are valid UTF-8 and are split in order. Threads and scratch are as for `run`. */
  tagline_status (*cut)(const void* stage, const tagline_host* host, uint32_t count,
                        const tagline_string* texts, const tagline_cuts* cuts, void** scratch);
} tagline_tokenize_ability;

/* ---- Abilities: scoring and inspecting ----------------------------------------------------- */

/* Takes the same diagnostics twice: as text for people and as numbers for programs. */
typedef struct tagline_report {
  uint32_t size;
  void* context;
  void (*text)(void* context, tagline_string text);
  /* `path` is the keys that lead to the number in JSON, such as "types", "PER", "f1". */
  void (*number)(void* context, uint32_t depth, const tagline_string* path, double value);
} tagline_report;

#define TAGLINE_ABILITY_EVALUATE "tagline.evaluate/1"

/* Both layers are on the root view and hold a whole test set. */
typedef struct tagline_comparison {
  uint32_t size;
  const tagline_layer* gold;
  const tagline_layer* predicted;
  const uint8_t* known; /* for each unit, whether training saw its word; or NULL */
} tagline_comparison;

typedef struct tagline_evaluate_ability {
  uint32_t size;
  /* Writes output 0, a values layer: for each sequence, named counts that may be added up. */
  tagline_status (*count)(const void* stage, const tagline_host* host,
                          const tagline_comparison* comparison, const tagline_output* output);
  /* Turns sums of those counts into metrics. When `brief`, as in resampling, only the numbers of
   * depth 1 are read. */
  tagline_status (*summarise)(const void* stage, const tagline_host* host,
                              const tagline_dictionary* names, const double* sums, uint32_t brief,
                              const tagline_report* report);
} tagline_evaluate_ability;

#define TAGLINE_ABILITY_INSPECT "tagline.inspect/1"

/* So that a model holds no training text, `inspect` may show a string or a feature as '#' and its
 * 64-bit hash in 16 lower-case hexadecimal digits. The host puts in the names that the training
 * data shows: by itself for the strings of the stage's inputs, and for the rest through this. */
typedef struct tagline_naming {
  uint32_t size;
  uint32_t count;
  const uint64_t* hashes; /* those that have no name yet */
  void* context;
  void (*name)(void* context, uint64_t hash, tagline_string name);
} tagline_naming;

typedef struct tagline_inspect_ability {
  uint32_t size;
  /* Says what the stage learnt, in lists of at most `top` entries. */
  tagline_status (*inspect)(const void* stage, const tagline_host* host, uint32_t top,
                            const tagline_report* report);
  /* Says why the stage labels this batch as it does. May be NULL. */
  tagline_status (*explain)(const void* stage, const tagline_host* host, const tagline_batch* batch,
                            const tagline_layer* words, uint32_t top, const tagline_report* report);
  /* Names the hashes that occur in this batch, which is as in training. May be NULL. */
  tagline_status (*name)(const void* stage, const tagline_host* host, const tagline_batch* batch,
                         const tagline_naming* naming);
} tagline_inspect_ability;

/* A tokenizer or an evaluator that gives anything but NULL for this id serves where no pipeline
 * names one, as in `tagline score`. */
#define TAGLINE_ABILITY_DEFAULT "tagline.default/1"

/* ---- The entry point ----------------------------------------------------------------------- */

/* The result, and all that it points to, lives as long as the library. */
__attribute__((visibility("default"))) const tagline_plugin* tagline_plugin_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
