load("//tools:build_defs.bzl", "afdo_library")

# Each of the page's parts becomes a string that page_parts.h declares.
PAGE_PARTS = {
    "kChartLibrary": "//third_party:d3.min.js",
    "kChartLicence": "//third_party:d3.copyright",
    "kPageGraphScript": "page_graph.js",
    "kPageMarkup": "page.html",
    "kPageScript": "page.js",
    "kPageStyle": "page.css",
    "kPageTablesScript": "page_tables.js",
}

genrule(
    name = "embed_page_parts",
    srcs = PAGE_PARTS.values(),
    outs = ["page_parts.cc"],
    cmd = "{ echo '#include \"afdo/cli/report/page_parts.h\"'; %s } >$@" % "".join([
        "echo 'const char afdo::%s[] = R\"afdo_part('; cat $(location %s); echo ')afdo_part\";'; " % part
        for part in PAGE_PARTS.items()
    ]),
)

# What afdo_show and afdo_diff share. Tested through them.
afdo_library(
    name = "report",
    srcs = glob(["*.cc"]) + ["page_parts.cc"],
    visibility = ["//afdo/cli:__subpackages__"],
    deps = [
        "//afdo/analysis",
        "//afdo/cli/common",
    ],
)
