const pictures = document.querySelectorAll("img.picture");
for (const side of ["left", "right"]) {
  const chooser = document.getElementById(side);
  chooser.onchange = () => (document.getElementById(`${side}-picture`).src = pictures[chooser.selectedIndex].src);
  chooser.onchange();
}
const split = document.getElementById("split");
split.oninput = () => document.getElementById("wipe").style.setProperty("--split", `${split.value}%`);
