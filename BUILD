load("@rules_cc//cc:defs.bzl", "cc_library")

exports_files([
    ".clang-tidy",
    "CHANGELOG.md",
    "NOTICE.md",
    "README.md",
])

# The library for other programs. docs/library.md lists its public headers.
cc_library(
    name = "gcov_model",
    visibility = ["//visibility:public"],
    deps = [
        "//afdo/analysis",
        "//afdo/driver",
    ],
)
