// Lays out a report. Every string comes from JSON, so none of it is read as markup.
#let report = json(bytes(sys.inputs.report))
#let (first, last, words) = (report.first, report.last, report.words)
#let (accent, muted, rule) = (rgb("#0b5d94"), rgb("#566273"), rgb("#d3d9e1"))

// The font has one weight; a thin outline stands in for bold.
#let bold(body) = text(stroke: 0.025em + rgb("#1b2430"), body)
#let small(body) = text(size: 8.5pt, fill: muted, body)
#let caution(body) = block(fill: rgb("#fff3d6"), inset: 7pt, radius: 3pt, width: 100%, body)

#set document(title: first.heading + ": " + first.title)
#set text(font: report.font, size: 10pt, fill: rgb("#1b2430"), hyphenate: false)
#set par(leading: 0.6em, spacing: 0.9em)
#set list(spacing: 0.8em, marker: text(fill: accent, "•"))
#set page(paper: report.paper, margin: (x: 2cm, top: 1.9cm, bottom: 2.1cm), footer: context small[
  #first.title #h(1fr) #first.footer #h(1fr)
  #words.page #counter(page).display() #words.of #counter(page).final().first()
])
#show heading.where(level: 1): it => block(above: 1.7em, below: 0.9em, sticky: true, text(14pt, accent, it.body))
#show heading.where(level: 2): it => block(above: 1.4em, below: 0.8em, sticky: true, text(11.5pt, accent, it.body))

#let numbered(kind, title) = block(sticky: true, above: 1.4em, below: 0.6em, {
  counter(kind).step()
  bold[#words.at(kind) #context counter(kind).display(). #title]
})

// A long unbroken name would run into the next column, so it may break anywhere.
#let breakable(cell) = {
  show regex("\S{24,}"): it => it.text.clusters().map(box).join()
  cell
}

#let show-table(item) = {
  numbered("table", item.title)
  if item.rows.len() > 0 {
    set text(size: if item.headers.len() > 10 { 6.5pt } else if item.headers.len() > 7 { 7.5pt } else { 8.5pt })
    block(breakable: item.rows.len() > 8, sticky: item.rows.len() <= 8, table(
      columns: item.widths.map(width => width * 1fr),
      align: item.numeric.map(numeric => if numeric { right } else { left }),
      stroke: (_, row) => if row == 0 { (bottom: 0.6pt + muted) },
      fill: (_, row) => if calc.odd(row) { none } else if row > 0 { rgb("#f2f4f7") },
      inset: (x: 5pt, y: 3.5pt),
      table.header(..item.headers.map(header => text(fill: muted, header))),
      ..item.rows.flatten().map(breakable),
    ))
  }
  let help = if item.rows.len() > 0 { item.help.map(((header, meaning)) => header + ": " + meaning) } else { () }
  block(above: 0.7em, small((item.caption, ..help).join(" ")))
}

#let show-item(item) = if item.kind == "table" {
  show-table(item)
} else if item.kind == "figure" {
  block(breakable: false, above: 1.4em, {
    numbered("figure", item.title)
    image(bytes(item.pdf), format: "pdf", width: 100%, alt: item.title)
    block(above: 0.5em, small(item.caption))
  })
} else if item.kind == "numbers" {
  block(stroke: 0.6pt + rule, radius: 3pt, inset: 8pt, breakable: false, grid(
    columns: (1fr,) * calc.min(item.values.len(), 7),
    gutter: 8pt,
    ..item.values.map(((name, value)) => [#text(14pt, accent, value) \ #small(name)]),
  ))
} else if item.look == "caution" {
  caution(item.text)
} else if item.look == "heading" {
  heading(level: 2, outlined: false, item.text)
} else if item.look == "muted" {
  block(small(item.text))
} else {
  block(sticky: item.look == "lead", text(size: if item.look == "lead" { 11pt } else { 10pt }, item.text))
}

#text(12pt, muted, first.heading)
#block(above: 0.9em, text(26pt, accent, first.title))
#text(fill: muted, first.period)
#line(length: 100%, stroke: 0.6pt + rule)
#for each in first.cautions { caution(each) }
#for part in first.lists.filter(part => part.items.len() > 0) {
  heading(level: 2, outlined: false, part.title)
  list(..part.items)
}
#heading(level: 2, outlined: false, first.contents)
#text(9pt, outline(title: none, depth: 1))
#pagebreak()

#for section in report.sections {
  heading(section.title)
  for item in section.items { show-item(item) }
}

#pagebreak()
#heading(last.title)
#set text(size: 9pt)
#for part in last.parts {
  heading(level: 2, outlined: false, part.title)
  if "text" in part { part.text }
  if "items" in part { list(..part.items) }
  if "pairs" in part {
    grid(
      columns: if "narrow" in part { (1.2fr, 1fr) * 2 } else { (auto, 1fr) },
      column-gutter: 10pt,
      row-gutter: 6pt,
      ..part.pairs.map(((name, value)) => (text(fill: muted, name), value)).flatten(),
    )
  }
}
#block(above: 1.6em, small(last.made))
