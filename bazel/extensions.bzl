"""For MODULE.bazel files, what afdo_merge_dependencies() is for WORKSPACE files."""

load("//third_party:dependencies.bzl", "afdo_merge_dependencies")

def _afdo_impl(ctx):
    # The root module comes first, so its choice wins.
    releases = [release for module in ctx.modules for release in module.tags.release]
    afdo_merge_dependencies(tarballs = releases[0].tarballs if releases else {})

afdo = module_extension(
    implementation = _afdo_impl,
    tag_classes = {
        "release": tag_class(
            doc = "Makes the rules use the programs of a release, so that none are compiled.",
            attrs = {"tarballs": attr.string_dict(mandatory = True, doc = "The SHA-256 of each by its URL.")},
        ),
    },
)
