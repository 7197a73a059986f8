"""Defines @afdo_merge_programs, from which the rules take their programs."""

load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")

_PROGRAMS = ["afdo_diff", "afdo_merge", "afdo_show"]
_CPUS = ["aarch64", "x86_64"]

def _programs_impl(ctx):
    targets = ["package(default_visibility = ['//visibility:public'])"]
    for program in _PROGRAMS:
        actual = repr("@afdo_merge//afdo/cli:" + program)
        if ctx.attr.cpus:
            actual = "select(%r, no_match_error = %r)" % (
                {"@platforms//cpu:" + cpu: "@afdo_merge_%s//:bin/%s" % (cpu, program) for cpu in ctx.attr.cpus},
                "none of afdo_merge's tarballs is for this processor",
            )
        targets.append("alias(name = %r, actual = %s)" % (program, actual))
    ctx.file("BUILD", "\n".join(targets))

_programs = repository_rule(implementation = _programs_impl, attrs = {"cpus": attr.string_list()})

# buildifier: disable=unnamed-macro
def define_programs(tarballs):
    """Points the repository at release tarballs, or at the sources if there are none.

    Args:
      tarballs: the SHA-256 of each by its URL. Bazel fetches only those that a build runs.
    """
    cpus = []
    for url, sha256 in tarballs.items():
        directory = url.split("?")[0].split("/")[-1].rpartition(".tar.gz")[0]
        cpu = directory.rpartition("-linux-")[2]
        if cpu not in _CPUS or cpu in cpus:
            fail("%s: expected at most one afdo_merge-VERSION-linux-CPU.tar.gz for each of %s" % (url, _CPUS))
        cpus.append(cpu)
        http_archive(
            name = "afdo_merge_" + cpu,
            build_file_content = "exports_files(glob(['bin/*']))",
            sha256 = sha256,
            strip_prefix = directory,
            urls = [url],
        )
    _programs(name = "afdo_merge_programs", cpus = cpus)
