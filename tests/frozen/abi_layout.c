/* The layout of today's abi.h on 64-bit machines. No offset may ever change. A size may rise if its
 * struct begins with `size`; core/host must then go on taking the smaller struct from older
 * plugins, and the C++ wrapper from older hosts. */
#include <assert.h>
#include <tagline/abi.h>

#if UINTPTR_MAX == UINT64_MAX

#define SIZE(name, bytes) static_assert(sizeof(tagline_##name) == (bytes), #name)
#define AT(name, member, bytes) static_assert(offsetof(tagline_##name, member) == (bytes), #member)

SIZE(string, 16);
AT(string, size, 8);

SIZE(range, 8);
AT(range, end, 4);

SIZE(view, 72);
AT(view, sequence_count, 4);
AT(view, sequence_starts, 8);
AT(view, parents, 16);
AT(view, ranks, 24);
AT(view, scores, 32);
AT(view, extents, 40);
AT(view, parent, 48);
AT(view, document_count, 56);
AT(view, document_starts, 64);

SIZE(dictionary, 32);
AT(dictionary, offsets, 8);
AT(dictionary, bytes, 16);
AT(dictionary, hashes, 24);

SIZE(link, 12);
AT(link, to, 4);
AT(link, role, 8);

SIZE(layer, 136);
AT(layer, kind, 4);
AT(layer, dictionary, 8);
AT(layer, row_count, 40);
AT(layer, row_starts, 48);
AT(layer, symbols, 56);
AT(layer, values, 64);
AT(layer, ranges, 72);
AT(layer, link_count, 80);
AT(layer, links, 88);
AT(layer, view, 96);
AT(layer, rows, 104);
AT(layer, key, 112);
AT(layer, width, 120);
AT(layer, sequence_score_count, 124);
AT(layer, sequence_scores, 128);

SIZE(batch, 24);
AT(batch, input_count, 4);
AT(batch, inputs, 8);
AT(batch, view, 16);

SIZE(output, 40);
AT(output, context, 8);
AT(output, wanted, 16);
AT(output, write_view, 24);
AT(output, write_layer, 32);

SIZE(option, 64);
AT(option, type, 4);
AT(option, shape, 8);
AT(option, flags, 12);
AT(option, name, 16);
AT(option, help, 24);
AT(option, default_value, 32);
AT(option, choices, 40);
AT(option, minimum, 48);
AT(option, maximum, 56);

SIZE(value, 64);
AT(value, count, 4);
AT(value, items, 8);
AT(value, key, 16);
AT(value, text, 32);
AT(value, real, 48);
AT(value, integer, 56);

SIZE(host, 96);
AT(host, thread_count, 4);
AT(host, context, 8);
AT(host, fail, 16);
AT(host, warn, 24);
AT(host, progress, 32);
AT(host, parallel_for, 40);
AT(host, read_lines, 48);
AT(host, tokenize, 56);
AT(host, read_whole_lines, 64);
AT(host, mark_names, 72);
AT(host, read_bytes, 80);
AT(host, read_exported, 88);

SIZE(setup, 80);
AT(setup, input_count, 4);
AT(setup, inputs, 8);
AT(setup, options, 16);
AT(setup, name, 24);
AT(setup, language, 40);
AT(setup, context, 56);
AT(setup, read, 64);
AT(setup, write, 72);

SIZE(plugin, 88);
AT(plugin, abi_version, 4);
AT(plugin, name, 8);
AT(plugin, version, 16);
AT(plugin, summary, 24);
AT(plugin, option_count, 32);
AT(plugin, options, 40);
AT(plugin, create, 48);
AT(plugin, destroy, 56);
AT(plugin, run, 64);
AT(plugin, free_scratch, 72);
AT(plugin, ability, 80);

SIZE(blob, 24);
AT(blob, size, 8);
AT(blob, layout, 16);

SIZE(training, 88);
AT(training, seed, 8);
AT(training, batch, 16);
AT(training, gold, 24);
AT(training, dev_batch, 32);
AT(training, dev_gold, 40);
AT(training, previous, 48);
AT(training, context, 56);
AT(training, save, 64);
AT(training, copies, 72);
AT(training, gold_spans, 80);

SIZE(train_ability, 40);
AT(train_ability, learns_from, 4);
AT(train_ability, layout, 8);
AT(train_ability, can_continue, 12);
AT(train_ability, uses_dev, 16);
AT(train_ability, train, 24);
AT(train_ability, load, 32);

SIZE(calibrate_ability, 40);
AT(calibrate_ability, is_enabled, 8);
AT(calibrate_ability, train_sample, 16);
AT(calibrate_ability, calibrate, 24);
AT(calibrate_ability, load_calibration, 32);

SIZE(import_ability, 32);
AT(import_ability, signature, 8);
AT(import_ability, pipeline, 16);
AT(import_ability, convert, 24);

SIZE(teach_ability, 16);
AT(teach_ability, teach, 8);

SIZE(cuts, 32);
AT(cuts, context, 8);
AT(cuts, sentence, 16);
AT(cuts, words, 24);

SIZE(tokenize_ability, 16);
AT(tokenize_ability, cut, 8);

SIZE(report, 32);
AT(report, context, 8);
AT(report, text, 16);
AT(report, number, 24);

SIZE(comparison, 32);
AT(comparison, gold, 8);
AT(comparison, predicted, 16);
AT(comparison, known, 24);

SIZE(evaluate_ability, 24);
AT(evaluate_ability, count, 8);
AT(evaluate_ability, summarise, 16);

SIZE(naming, 32);
AT(naming, count, 4);
AT(naming, hashes, 8);
AT(naming, context, 16);
AT(naming, name, 24);

SIZE(inspect_ability, 32);
AT(inspect_ability, inspect, 8);
AT(inspect_ability, explain, 16);
AT(inspect_ability, name, 24);

#endif
