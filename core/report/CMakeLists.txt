tagline_core_library(report USES experiment review)
tagline_embed(tagline_report report.css report.js)
