"""Runs clang-tidy as build actions, so that only changed files are checked again."""

load(":build_defs.bzl", "LANGUAGE_FLAGS")

_PartsInfo = provider("What a unit was joined from. Each part is linted alone, so it must include what it uses.", fields = ["files"])

def _clang_tidy_impl(target, ctx):
    sources = list(getattr(ctx.rule.files, "srcs", []))
    if CcInfo not in target:
        return [_PartsInfo(files = sources)]
    for unit in getattr(ctx.rule.attr, "srcs", []):
        sources += unit[_PartsInfo].files if _PartsInfo in unit else []
    context = target[CcInfo].compilation_context
    flags = LANGUAGE_FLAGS + ["-iquote" + path for path in context.quote_includes.to_list()]
    stamps = []
    for source in sources:
        if source.extension != "cc" or not source.is_source:
            continue
        stamp = ctx.actions.declare_file("%s.%s.tidy" % (ctx.label.name, source.basename))
        ctx.actions.run_shell(
            inputs = depset([source, ctx.file._config], transitive = [context.headers]),
            outputs = [stamp],
            command = 'clang-tidy-22 --quiet "$@" > {0} 2>&1 || {{ cat {0}; exit 1; }}'.format(stamp.path),
            arguments = ["--config-file=" + ctx.file._config.path, source.path, "--"] + flags,
            mnemonic = "ClangTidy",
            progress_message = "Linting " + source.short_path,
            use_default_shell_env = True,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(clang_tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attr_aspects = ["srcs"],
    attrs = {"_config": attr.label(default = "//:.clang-tidy", allow_single_file = True)},
)
