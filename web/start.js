{
  const result = JSON.parse(document.getElementById("result")?.textContent ?? "{}");
  const root = document.getElementById("view") ?? document.body;
  const noticeArea = document.getElementById("notices");
  noticeArea?.append(...notices(result));
  root.style.setProperty("--notices-height", `${noticeArea?.offsetHeight ?? 0}px`);
  const headline = result.view === "unfinished" ? "No result" : views[result.view](result, root);
  document.title = `${headline} - Microtome`;
  document.getElementById("heading")?.append(html("h1", {}, headline), html("p", {}, result.model));
}
