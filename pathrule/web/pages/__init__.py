"""One module a section of the page. A view calls operations, and names the template that shows them."""
