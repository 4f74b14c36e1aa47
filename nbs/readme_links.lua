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
