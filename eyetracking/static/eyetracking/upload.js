// Names the limit before a large file is sent: past its own limit, the server just hangs up.
const field = document.querySelector("[data-most-bytes]");

field.addEventListener("change", () => {
  const tooLarge = field.files[0]?.size > Number(field.dataset.mostBytes);
  field.setCustomValidity(tooLarge ? field.dataset.tooLarge : "");
  if (tooLarge) field.reportValidity();
});
