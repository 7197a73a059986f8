load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "llvm",
    visibility = [
        "//afdo/analysis:__pkg__",
        "//afdo/formats:__subpackages__",
        "//afdo/merge:__pkg__",
        "//afdo/transform:__pkg__",
    ],
    deps = [
        "//afdo/formats:interface",
        "//third_party:crypto",
        "//third_party:zlib",
    ],
)

afdo_tests(
    name = "tests",
    data = ["//testdata"],
    tags = ["threads"],
    deps = [":llvm"],
)
