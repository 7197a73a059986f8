load("//tools:build_defs.bzl", "afdo_library")

# Tested through the programs, in //afdo/cli/show and //afdo/cli/diff.
afdo_library(
    name = "analysis",
    visibility = ["//afdo/cli:__subpackages__"],
    deps = [
        "//afdo/formats/gcda",
        "//afdo/formats/llvm",
        "//afdo/merge",
        "//afdo/transform",
        "//third_party:elf",
    ],
)
