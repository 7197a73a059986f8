load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "io",
    visibility = [
        "//afdo/analysis:__subpackages__",
        "//afdo/cli:__subpackages__",
        "//afdo/formats:__subpackages__",
        "//afdo/merge:__subpackages__",
        "//afdo/testing:__subpackages__",
        "//afdo/transform:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//afdo/base",
        "//third_party:crypto",
        "//third_party:zlib",
        "//third_party:zstd",
    ],
)

afdo_tests(
    name = "tests",
    deps = [":io"],
)
