"""The Sphinx extension that turns the chapters into a two-edition site."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from book.site import (
    anchors,
    assets,
    content,
    editions,
    glossary,
    licences,
    numbering,
    playground,
    progress,
    references,
    search,
    sources,
    summaries,
    takeaway,
    versions,
)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_html_theme("linmod", str(Path(__file__).parent / "theme"))
    app.connect("config-inited", editions.select_sources)
    app.connect("builder-inited", assets.publish)
    app.connect("builder-inited", progress.write_list)
    app.connect("builder-inited", takeaway.write_zip)
    app.connect("builder-inited", search.skip_sphinx_index)
    # After the shared files, whose versions the Chinese pages name.
    app.connect("builder-inited", editions.build_chinese, priority=900)
    # Its presets are fitted by the library, which may have changed.
    app.connect("env-get-outdated", lambda *_: ["playground"])
    # Ahead of napoleon, which rewrites the docstring.
    app.connect("autodoc-process-docstring", summaries.prepend, priority=400)
    # Ahead of Sphinx's collectors, which record each section's id.
    app.connect("doctree-read", anchors.use_english_ids, priority=400)
    app.connect("doctree-read", references.link)
    app.connect("doctree-read", references.place_ids)
    app.connect("doctree-read", glossary.mark_rows)
    app.connect("doctree-read", content.adapt)
    app.connect("doctree-read", sources.link)
    # After Sphinx has numbered the sections.
    app.connect("env-get-updated", numbering.by_name, priority=600)
    app.connect("html-collect-pages", sources.pages)
    app.connect("html-collect-pages", licences.pages)
    app.connect("html-collect-pages", search.pages)
    app.connect("html-page-context", content.drop_plain_spans)
    app.connect("html-page-context", editions.describe_edition)
    app.connect("html-page-context", playground.describe)
    app.connect("build-finished", search.write_index)
    app.connect("build-finished", takeaway.write_notebook_scripts)
    # Last, when every file that a page names has been written.
    app.connect("build-finished", versions.stamp_pages, priority=900)
    return {"parallel_read_safe": True}
