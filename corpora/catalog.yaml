# The corpora that a pipeline may name, as in `data: {wsj: {corpus: conll2000}}`. An entry takes the
# keys of a pipeline's data entry, and says where each file comes from: `member` is its path inside
# the archive at `url`. Only the starter corpus is part of tagline; the others keep their licences.

starter:
  about: A small model-labelled English demonstration, not a benchmark
  language: en
  licence: MIT
  credit: The tagline authors
  bundled: starter
  columns: [word, pos, chunk, ner]
  train: train.txt
  dev: dev.txt
  test: test.txt

starter-names:
  about: A few hundred model-labelled English names in Chinese, not a benchmark
  language: en
  licence: MIT
  credit: The tagline authors
  bundled: starter
  format: table
  columns: [word, target]
  train: names-train.tsv
  dev: names-dev.tsv
  test: names-test.tsv

starter-addresses:
  about: A hundred made-up, model-labelled addresses, not a benchmark
  language: en
  licence: MIT
  credit: The tagline authors
  bundled: starter
  columns: [word, label]
  train: addresses-train.txt
  test: addresses-test.txt

starter-relations:
  about: Model-labelled descriptors of how a person relates to an organisation, not a benchmark
  language: en
  licence: MIT
  credit: The tagline authors
  bundled: starter
  columns: [word, pos, chunk, relation]
  train: relations-train.txt
  test: relations-test.txt

starter-treebank:
  about: Sixty model-labelled Spanish sentences in CoNLL-U, not a benchmark
  language: es
  licence: MIT
  credit: The tagline authors
  bundled: starter
  train: treebank-train.conllu
  test: treebank-test.conllu

conll2000:
  about: Wall Street Journal text with automatic POS tags and chunks
  language: en
  licence: none stated (Wall Street Journal text)
  credit: Tjong Kim Sang and Buchholz 2000
  columns: [word, pos, chunk]
  train: train.txt
  test: test.txt
  files:
    test.txt:
      sha256: 73b7b1e565fa75a1e22fe52ecdf41b6624d6f59dacb591d44252bf4d692b1628
      url: https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/conll2000.zip
      member: conll2000/test.txt
    train.txt:
      sha256: 82033cd7a72b209923a98007793e8f9de3abc1c8b79d646c50648eb949b87cea
      url: https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/conll2000.zip
      member: conll2000/train.txt

conll2002-es:
  about: Spanish news with named entities
  language: es
  licence: research only
  credit: Tjong Kim Sang 2002; EFE, TALP, CLiC
  columns: [word, pos, ner]
  train: train.txt
  dev: dev.txt
  test: test.txt
  files:
    dev.txt:
      sha256: 85c17793b77881c53d19017d9d0f1e6fb98b7ddcab54a5f24b05ed1793103c87
      url: https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/conll2002.zip
      member: conll2002/esp.testa
    test.txt:
      sha256: 1f8f7a392c6d4979a5592a5794eed43d7869b46da6851bbcde99714149f1d016
      url: https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/conll2002.zip
      member: conll2002/esp.testb
    train.txt:
      sha256: a20d95cab7d88a19a86f8c1ad6329325c99fbd9529ed978cbd7e31d4b01b4008
      url: https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/conll2002.zip
      member: conll2002/esp.train

en-ewt:
  about: English web text from Universal Dependencies 2.16
  language: en
  licence: CC BY-SA 4.0
  credit: Silveira et al. 2014
  train: train.conllu
  dev: dev.conllu
  test: test.conllu
  files:
    dev.conllu:
      sha256: 531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/en_ewt-ud-dev.conllu
    test.conllu:
      sha256: e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/en_ewt-ud-test.conllu
    train.conllu:
      sha256: 3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/en_ewt-ud-train.conllu

hu-szeged:
  about: Hungarian news from Universal Dependencies 2.5
  language: hu
  licence: CC BY-NC-SA
  credit: Vincze, Farkas et al.
  train: train.conllu
  dev: dev.conllu
  test: test.conllu
  files:
    dev.conllu:
      sha256: 7b9f20e5ca41baf7a7750d2d4c913b037a6c8178c45ba04a0c7fb6b5be94804a
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hungarian-Szeged/44bc0952240e06cab06c5d663078623c663e0ad6/hu_szeged-ud-dev.conllu
    test.conllu:
      sha256: 0d86af4095c413f70fd72a4301aa8c675bbeb044eb4754851e23de24300fa89b
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hungarian-Szeged/44bc0952240e06cab06c5d663078623c663e0ad6/hu_szeged-ud-test.conllu
    train.conllu:
      sha256: fc00f07e4278c34e7c4fd333ee65bd2dbb94e89b5ff606d0dc48ba88c8dc60bf
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hungarian-Szeged/44bc0952240e06cab06c5d663078623c663e0ad6/hu_szeged-ud-train.conllu

ru-taiga:
  about: Russian social media and poetry from Universal Dependencies 2.5
  language: ru
  licence: CC BY-SA 4.0
  credit: Lyashevskaya and Rudina
  train: train.conllu
  dev: dev.conllu
  test: test.conllu
  files:
    dev.conllu:
      sha256: 7edf74a9aa1f2a30976d47de7c26743bac08082afed85ab66bd20d5f7ddf90d3
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/e8c6a9e909dcb910c19cae3e8076f57259161c2a/ru_taiga-ud-dev.conllu
    test.conllu:
      sha256: 30618a60e1eda968f2a205ec79d54e9fcbaebf5dcbf285743945093473a91453
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/e8c6a9e909dcb910c19cae3e8076f57259161c2a/ru_taiga-ud-test.conllu
    train.conllu:
      sha256: c8360a36364152414ca0d03a604b8de07dcbf82f7e337e28be35c9a3d19851c5
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/e8c6a9e909dcb910c19cae3e8076f57259161c2a/ru_taiga-ud-train.conllu

tr-imst:
  about: Turkish news and fiction from Universal Dependencies 2.5
  language: tr
  licence: CC BY-NC-SA
  credit: Sulubacak, Gökırmak, Tyers, Çöltekin et al.
  train: train.conllu
  dev: dev.conllu
  test: test.conllu
  files:
    dev.conllu:
      sha256: ef5f61c81033a2d7d1a9520a335ae40c64b60a086f3839c4526f2a82d29fe28c
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-IMST/a6c955305ff049f2504ce5ed644ca883b5c3002f/tr_imst-ud-dev.conllu
    test.conllu:
      sha256: 81da92f533e370bfa3108b3986cca9d5ddfdd37f8478c1fb9ac5861836b4ffc9
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-IMST/a6c955305ff049f2504ce5ed644ca883b5c3002f/tr_imst-ud-test.conllu
    train.conllu:
      sha256: 143433753b110aa599aaee26992980e510609881b2ba7dcb46a56596560280e8
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-IMST/a6c955305ff049f2504ce5ed644ca883b5c3002f/tr_imst-ud-train.conllu

vi-vtb:
  about: Vietnamese news from Universal Dependencies 2.5
  language: vi
  licence: CC BY-SA 4.0
  credit: Nguyễn Thị, Hà Mỹ, Lê Hồng et al.
  train: train.conllu
  dev: dev.conllu
  test: test.conllu
  files:
    dev.conllu:
      sha256: 00eba1edf095a46de61a823d6688f217ba7146f1358b82f3cf3a4bd7d6f0704e
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Vietnamese-VTB/0edef6d63df949aea0494c6d4ff4f91bb1959019/vi_vtb-ud-dev.conllu
    test.conllu:
      sha256: b08df1cac9f1707ca0e6b079b36f51937a62ea4e25112e6cdc11b31b68583ba3
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Vietnamese-VTB/0edef6d63df949aea0494c6d4ff4f91bb1959019/vi_vtb-ud-test.conllu
    train.conllu:
      sha256: 91f68ce021e3efb077b941a6003a7f9c61e0a9bfc0ef0a5452ab08387db0dc9e
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Vietnamese-VTB/0edef6d63df949aea0494c6d4ff4f91bb1959019/vi_vtb-ud-train.conllu

uner-en-ewt:
  about: Named entities on en-ewt's sentences
  language: en
  licence: CC BY-SA 4.0
  credit: Mayhew et al. 2024
  columns: [_, word, ner]
  # The train file is an early revision, with a type that dev and test lack.
  relabel: {B-OTH: O, I-OTH: O, B-O: O}
  train: train.iob2
  dev: dev.iob2
  test: test.iob2
  files:
    dev.iob2:
      sha256: 0cafd881cf31d39897b6d588420fab8fbbe4423d271725c59921ac9dd49c0713
      url: https://raw.githubusercontent.com/UniversalNER/UNER_English-EWT/8ed072de2fd24022cc62458997fe96a8fe191ea4/en_ewt-ud-dev.iob2
    test.iob2:
      sha256: 821ad826d5f503ac03b4edc3fbc2174f21fbb005ec25863caf2051c434616d6e
      url: https://raw.githubusercontent.com/UniversalNER/UNER_English-EWT/8ed072de2fd24022cc62458997fe96a8fe191ea4/en_ewt-ud-test.iob2
    train.iob2:
      sha256: 2d986b063bb92df99540e37de34b1415eb2a22958b86de3e4698ec3be05e339f
      url: https://raw.githubusercontent.com/UniversalNER/UNER_English-EWT/0c7ce0debb13a7d304da656f16309397e8ff36ef/en_ewt-ud-train.iob2

wnut17:
  about: Rare and emerging entities in social media
  language: en
  licence: CC BY 4.0
  credit: Derczynski et al. 2017
  columns: [word, ner]
  train: train.conll
  dev: dev.conll
  test: test.conll
  files:
    dev.conll:
      sha256: e053b752b8155113ca66e7db08af5f2f5f43ab993694e4774f1ec5bad42312d8
      url: https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/emerging.dev.conll
    test.conll:
      sha256: 2aa79b764e56ec9264a1b30fdd9b70195bd00ff400b62edd8f399d5f13c178f0
      url: https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/emerging.test.annotated
    train.conll:
      sha256: 731820e13f71af324c6b55a1575ec2ce59fbaa2a0806f8f0400b98d56cd6a7a5
      url: https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/wnut17train.conll

starter-hindi:
  about: A hundred model-labelled Hindi sentences, not a benchmark
  language: hi
  licence: MIT
  credit: The tagline authors
  bundled: starter
  columns: [word, pos, chunk, ner]
  train: hindi-train.txt
  test: hindi-test.txt

hi-ilner:
  about: Hindi text with named entities
  language: hi
  licence: CC BY 4.0
  credit: Bahad, Mishra, Krishnamurthy and Sharma 2024
  columns: [word, ner]
  # One training line has no label. Labels that have lost their prefix are reported and read as O.
  malformed: skip
  train: train.txt
  dev: dev.txt
  test: test.txt
  files:
    dev.txt:
      sha256: 013ca50be438e333f76549b06aabeb7cdc659eb707cd09378f9e0ef799d21f0d
      url: https://raw.githubusercontent.com/ltrc/IL-NER/ee20565334507a18835574259d3ce8ffa0e63c0c/Datasets/Hindi/Hindi-dev.txt
    test.txt:
      sha256: 018a30e0927774ce9ec121ef3111802bfc002a7fd5eaaf96046f019a27a812b9
      url: https://raw.githubusercontent.com/ltrc/IL-NER/ee20565334507a18835574259d3ce8ffa0e63c0c/Datasets/Hindi/Hindi-test.txt
    train.txt:
      sha256: 298323cc1bf51fa81ba146f5803b91a589444a4ba40775080412b40ea9444c98
      url: https://raw.githubusercontent.com/ltrc/IL-NER/ee20565334507a18835574259d3ce8ffa0e63c0c/Datasets/Hindi/Hindi-train.txt

hi-hdtb:
  about: A 2015 release of the Hindi treebank, with its dev set as train
  language: hi
  licence: CC BY-NC-SA 4.0
  credit: Bhat et al. 2017; Palmer et al. 2009
  train: train.conllu
  test: test.conllu
  files:
    test.conllu:
      sha256: e7ab01b6880496c295e0ef5a2db5d6004368e01c61cb0d390bed0c3ee33969bf
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hindi-HDTB/7515a7b28a99ea03c1c08e84f5720fc766e4c340/hi-ud-test.conllu
    train.conllu:
      sha256: 3d9ac8e5cd3387abe56b50c3f5d52e354afca5e9c1d44908508f4b407b7519b9
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hindi-HDTB/7515a7b28a99ea03c1c08e84f5720fc766e4c340/hi-ud-dev.conllu

hi-shallow:
  about: Hindi POS tags and chunks; train is from five domains, dev and test from news
  language: hi
  licence: none stated
  credit: LTRC, IIIT Hyderabad, doi:10.1145/3664620
  columns: [word, pos, _, _, _, _, _, _, chunk]
  train:
    - train-agriculture.txt
    - train-conversational.txt
    - train-entertainment.txt
    - train-judiciary.txt
    - train-tourism.txt
  dev: dev.txt
  test: test.txt
  files:
    dev.txt:
      sha256: 96d24de45ff897497930230c0642916ea5e88a32927ec773d0fb16a01196387e
      url: https://raw.githubusercontent.com/ltrc/shallow_parsing_in_indian_languages/d0cefb22440b3b7187d43788ec20a120a87cc57c/data/Hindi/hindi-news-dev.txt
    test.txt:
      sha256: d1a62cd8cefcc921765cc4bc9f03f4288801333e6f3f59a5522a2c93cb41568f
      url: https://raw.githubusercontent.com/ltrc/shallow_parsing_in_indian_languages/d0cefb22440b3b7187d43788ec20a120a87cc57c/data/Hindi/hindi-news-test.txt
    train-agriculture.txt:
      sha256: af73a35e4e97c23724c52bf5f1253514c9eed87cbfaee41db7089547a9204c82
      url: https://raw.githubusercontent.com/ltrc/shallow_parsing_in_indian_languages/d0cefb22440b3b7187d43788ec20a120a87cc57c/data/Hindi/hindi-agriculture-test.txt
    train-conversational.txt:
      sha256: 495366d60337c85fec8f8fdc37d2c59131fe5b0dd68a4f8326ef1af0778fe6dc
      url: https://raw.githubusercontent.com/ltrc/shallow_parsing_in_indian_languages/d0cefb22440b3b7187d43788ec20a120a87cc57c/data/Hindi/hindi-conversational-test.txt
    train-entertainment.txt:
      sha256: 265637c0feb6306621471905f32a392e6330f25db62632585fe6d9341fc26c2e
      url: https://raw.githubusercontent.com/ltrc/shallow_parsing_in_indian_languages/d0cefb22440b3b7187d43788ec20a120a87cc57c/data/Hindi/hindi-entertainment-test.txt
    train-judiciary.txt:
      sha256: e59bd9cf6493866beaed7e28c5a8d6f8df11c7fbb3a80acb166b63f00e59186f
      url: https://raw.githubusercontent.com/ltrc/shallow_parsing_in_indian_languages/d0cefb22440b3b7187d43788ec20a120a87cc57c/data/Hindi/hindi-judiciary-test.txt
    train-tourism.txt:
      sha256: c9146f864710a81ca84cbc478e22e70f95b2af88d8b24d85eca01288a33b811e
      url: https://raw.githubusercontent.com/ltrc/shallow_parsing_in_indian_languages/d0cefb22440b3b7187d43788ec20a120a87cc57c/data/Hindi/hindi-tourism-test.txt

hi-gazetteer:
  about: Indian first names in English and in Hindi; also a word list
  language: hi
  licence: CC BY 3.0
  credit: Alok Parlikar 2011
  format: table
  header: true
  columns: [word, target]
  train: names.tsv
  files:
    names.LICENSE:
      sha256: db0d167e3df64b4b79258cb023dd932d8c2cc4024ed3614d2a681c8db81e8aa7
      url: https://raw.githubusercontent.com/Sanjay-George/isl_translator_server/c36d38e873ba5199d2fd52b4322b309662405cf0/resources/data/indian_names/LICENSE
    names.tsv:
      sha256: b142c4f0b0510bf367602bbbfaf238fd3f999c8bf90d65eec1dbf7b32d41abf2
      url: https://raw.githubusercontent.com/Sanjay-George/isl_translator_server/c36d38e873ba5199d2fd52b4322b309662405cf0/resources/data/indian_names/names.tsv

translit-en-zh:
  about: Names in English and in Chinese
  language: en
  licence: its repository is MIT
  credit: He and Cohen 2020
  # Both names have a space after each letter.
  format: table
  header: true
  columns: [word, target]
  train: train.tsv
  dev: dev.tsv
  test: test.tsv
  files:
    dev.tsv:
      sha256: 740f6ef0ad889b292090c85aa84fa8f36644e22d522c83dc157161fd0df57f3c
      url: https://raw.githubusercontent.com/Lawhy/Multi-task-NMTransliteration/d8e6a957f3d6e870172f6aa92e9871769d863244/mnmt/datasets/dict_data/valid.tsv
    test.tsv:
      sha256: 5c8ce2acbd15298705bec60da112ff89ac6ede5506616557e4efa0c0408f50a6
      url: https://raw.githubusercontent.com/Lawhy/Multi-task-NMTransliteration/d8e6a957f3d6e870172f6aa92e9871769d863244/mnmt/datasets/dict_data/test.tsv
    train.tsv:
      sha256: 4a5133449d55e1e797ff3adcd4fa07f442dffecd1b75e37d4a252ae5fb58431a
      url: https://raw.githubusercontent.com/Lawhy/Multi-task-NMTransliteration/d8e6a957f3d6e870172f6aa92e9871769d863244/mnmt/datasets/dict_data/train.tsv

translit-en-hi-dakshina:
  about: Hindi words and their romanisations
  language: hi
  licence: CC BY-SA 4.0
  credit: Roark et al. 2020
  # From Latin letters to Devanagari. The third column, a count, is not read.
  format: table
  columns: [target, word]
  train: train.tsv
  dev: dev.tsv
  test: test.tsv
  files:
    dev.tsv:
      sha256: 62019ba0e046ceffd7211a2797daf2d2970da77586ee056dcecaa34c38392bce
      url: https://raw.githubusercontent.com/karan757527/DA6401_Assignment3/daa53357fbeecf0813b010c9a287e13c3d496174/hi.translit.sampled.dev.tsv
    test.tsv:
      sha256: 37dccdd2ca18a520267588b472f293ce805a1444a5ca2a99169417da17d9bafd
      url: https://raw.githubusercontent.com/karan757527/DA6401_Assignment3/daa53357fbeecf0813b010c9a287e13c3d496174/hi.translit.sampled.test.tsv
    train.tsv:
      sha256: 4b3f872d3363a91f949dfb640acab6a968ed7d2d65829a22af662c3e99ef7803
      url: https://raw.githubusercontent.com/karan757527/DA6401_Assignment3/daa53357fbeecf0813b010c9a287e13c3d496174/hi.translit.sampled.train.tsv

reldesc-nyt:
  about: Relation descriptors in New York Times sentences, for cross-validation
  language: en
  licence: none stated
  credit: Li, Jiang, Chieu and Chai 2011
  columns: [_, word, pos, chunk, relation]
  train: all.txt
  files:
    all.txt:
      sha256: 50c55b7af06d238170a6c2a1bda2f04d985a6f6e367e9347b9a4aa6973e80350
      url: https://raw.githubusercontent.com/davidsbatista/Annotated-Semantic-Relationships-Datasets/ad883cbbaf4e342326b444347cf7d035012a4f4e/datasets/DataSet-IJCNLP2011.tar.gz
      member: DataSet-IJCNLP2011/data sets/New York Times.txt
