-- The README is made from index.ipynb and lies one folder above it.
function Link(link)
  if quarto.doc.is_format('gfm') and link.target:match('^[%w_/]+%.ipynb') then
    link.target = 'nbs/' .. link.target
    return link
  end
end

-- A plain Markdown picture, with its description where a repository's viewer reads it.
function Image(image)
  if quarto.doc.is_format('gfm') then return pandoc.Image(image.attributes['fig-alt'] or '', image.src) end
end

-- On a phone, a table of three or more columns is shown row by row. site.scss puts these headings before its cells.
function Table(grid)
  if not quarto.doc.is_format('html') or #grid.colspecs < 3 or #grid.head.rows == 0 then return nil end
  local headings = {}
  for i, cell in ipairs(grid.head.rows[1].cells) do
    local text = pandoc.utils.stringify(cell.contents)
    headings[i] = string.format('--heading-%d: %q', i, text == '' and '' or text .. ': ')
  end
  return pandoc.Div({grid}, {class = 'stacked', style = table.concat(headings, '; ')})
end
