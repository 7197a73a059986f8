load("//tools:build_defs.bzl", "afdo_tests")

# Proves the output with real compilers; `./run compilers` adds more of them.
afdo_tests(
    name = "tests",
    data = [
        "//afdo/cli:afdo_diff",
        "//afdo/cli:afdo_merge",
        "//afdo/cli:afdo_show",
        "//testdata",
    ],
    tags = ["compilers"],
    deps = ["//third_party:re2"],
)
