exports_files([
    ".clang-tidy",
    "README.md",
])

# The library for other programs: the model, and all that reads, merges,
# changes and writes it. See docs/library.md.
cc_library(
    name = "gcov_model",
    visibility = ["//visibility:public"],
    deps = [
        "//afdo/formats",
        "//afdo/merge",
        "//afdo/merge/gcda",
        "//afdo/transform",
        "//gcov_model",
    ],
)
