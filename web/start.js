{
  const result = JSON.parse(document.getElementById("result")?.textContent ?? "{}");
  const root = document.getElementById("view") ?? document.body;
  const headline = views[result.view](result, root);
  document.title = `${headline} - Microtome`;
  document.getElementById("heading")?.append(html("h1", {}, headline), html("p", {}, result.model));
}
