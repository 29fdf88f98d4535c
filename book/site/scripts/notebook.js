// From disk a browser shows a linked file instead of saving it, and lets a
// page read no file but a script. So each notebook is there as a script too.
export function saveFromDisk(link) {
  link.onclick = (event) => {
    event.preventDefault();
    const script = document.createElement("script");
    script.src = link.dataset.script;
    script.onload = () => {
      const file = new Blob([window.notebook], { type: "application/x-ipynb+json" });
      const download = link.pathname.split("/").pop();
      Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
    };
    document.head.append(script);
  };
}
