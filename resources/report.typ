// Sets the blocks of presentation/report/blocks.py. No text from them is ever evaluated.
#let report = json(bytes(sys.inputs.report))
#set document(title: report.title)
#set page(paper: "a4", margin: 25mm, numbering: "1")
#set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 11pt)
#show heading: set block(above: 1.5em, below: 0.9em)

// A word too long for a line may break anywhere.
#show regex("\\S{40,}"): word => word.text.clusters().join(sym.zws)

#let spans(parts) = for (words, italic, shift) in parts {
  let body = if italic { emph(words) } else { words }
  if shift == "sub" { sub(body) } else if shift == "sup" { super(body) } else { body }
}

#let maths(nodes) = for node in nodes {
  if node.type == "atom" {
    if node.italic { [#symbol(node.text)] } else { math.class("normal", text(node.text)) }
  } else {
    let parts = node.parts.map(part => [#maths(part)])
    if node.kind == "frac" { math.frac(..parts) }
    else if node.kind == "sqrt" { math.sqrt(..parts) }
    else if node.kind == "bar" { math.overline(..parts) }
    else if node.kind == "()" { math.lr([#sym.paren.l#parts.at(0)#sym.paren.r]) }
    else if node.kind == "||" { math.abs(..parts) }
    else if node.kind == "^" { math.attach(parts.at(0), tr: parts.at(1)) }
    else { math.attach(parts.at(0), br: parts.at(1)) }
  }
}

#let within(room, body) = context {
  let size = measure(body)
  let factor = calc.min(1, room / calc.max(size.width, 1pt))
  if factor < 1 { box(scale(factor * 100%, reflow: true, body)) } else { box(body) }
}

#let formula(part) = part.pieces.map(piece => {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  within(150mm, math.equation(math.display([#maths(piece)])))
}).join(sym.zws)

#let paragraph(part) = {
  let body = spans(part.spans)
  if part.style == "title" { block(below: 1em, text(20pt, weight: "bold", body)) }
  else if part.style == "byline" { block(below: 0.7em, above: 0pt, body) }
  else if part.style == "heading" { heading(body) }
  else if part.style == "subheading" { heading(level: 2, body) }
  else if part.style == "note" { block(text(9.5pt, body)) }
  else { block(sticky: part.style == "lead-in", par(body)) }
}

#let picture(part) = {
  let file = "/" + str(part.index) + ".svg"
  block(sticky: true, width: 100%, below: 0.5em, align(center, context {
    let size = measure(image(file))
    image(file, width: size.width * calc.min(1, 160mm / size.width, 190mm / size.height))
  }))
  block(text(9.5pt, spans(part.caption)))
}

#let listing(part) = block(breakable: part.rows.len() > 16, {
  if part.caption.len() > 0 { block(sticky: true, below: 0.6em, text(9.5pt, spans(part.caption))) }
  set text(if part.head.len() > 6 { 9pt } else { 10pt })
  let last = part.rows.len()
  let body = table(
    columns: part.head.len(),
    align: if part.is_of_names { left } else { right },
    inset: (x: 6pt, y: 3.5pt),
    stroke: (_, y) => (
      top: if y == 0 { 0.8pt } else if part.has_totals and y == last { 0.4pt },
      bottom: if y == 0 { 0.4pt } else if y == last { 0.8pt },
    ),
    table.header(..part.head.map(cell => if type(cell) == array { [#spans(cell)] } else { [#formula(cell)] })),
    ..part.rows.map(row => row.map(cell => [#spans(cell)])).flatten(),
  )
  if part.has_totals { within(160mm, body) } else { body }
})

#for part in report.blocks {
  if part.type == "paragraph" { paragraph(part) }
  else if part.type == "formula" { block(inset: (left: 8mm), above: 0.8em, formula(part)) }
  else if part.type == "picture" { picture(part) }
  else { listing(part) }
}
