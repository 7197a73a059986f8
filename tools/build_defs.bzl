"""How the project's libraries, programs and tests are compiled."""

LANGUAGE_FLAGS = ["-std=c++20", "-Wall", "-Wextra", "-Wshadow", "-Wno-missing-field-initializers"]

# GCC 12 reports false overlaps and uninitialized reads inside libstdc++.
_COPTS = LANGUAGE_FLAGS + ["-Wno-restrict", "-Wno-maybe-uninitialized"] + select({
    "@afdo_merge//tools:warnings_are_errors": ["-Werror"],
    "//conditions:default": [],
})

def afdo_library(name, deps = [], **kwargs):
    """The package's sources, apart from tests and programs, as one library."""
    native.cc_library(
        name = name,
        srcs = kwargs.pop("srcs", native.glob(["*.cc"], exclude = ["*_test.cc", "*_main.cc"])),
        hdrs = kwargs.pop("hdrs", native.glob(["*.h"])),
        copts = _COPTS,
        linkstatic = True,
        deps = deps + ["@afdo_merge//third_party:absl"],
        **kwargs
    )

def afdo_program(name, **kwargs):
    """A self-contained program: loading shared libraries would double a small merge's time."""
    native.cc_binary(
        name = name,
        copts = _COPTS,
        linkopts = select({
            "@afdo_merge//tools:link_dynamically": [],
            "//conditions:default": ["-static"],
        }),
        **kwargs
    )

def afdo_tests(name, deps, **kwargs):
    """One test for each of the package's *_test.cc files, and a suite of them.

    Args:
      name: the suite.
      deps: what the tests use, besides //afdo/testing.
      **kwargs: passed to each cc_test.
    """
    sources = kwargs.pop("srcs", native.glob(["*_test.cc"]))
    for source in sources:
        native.cc_test(
            name = source[:-len(".cc")],
            srcs = [source],
            # Test bodies gain nothing from the optimizer, and compile 3x faster.
            copts = _COPTS + ["-O0", "-U_FORTIFY_SOURCE"],
            deps = deps + ["@afdo_merge//afdo/testing"],
            **kwargs
        )
    native.test_suite(name = name, tests = [source[:-len(".cc")] for source in sources])
