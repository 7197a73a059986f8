load("//tools:build_defs.bzl", "afdo_tests")

exports_files(["library.md"])

afdo_tests(
    name = "tests",
    data = glob([
        "*.md",
        "*.png",
    ]) + [
        "//:CHANGELOG.md",
        "//:NOTICE.md",
        "//:README.md",
        "//afdo/cli:programs",
        "//testdata",
    ],
    deps = ["//third_party:re2"],
)
