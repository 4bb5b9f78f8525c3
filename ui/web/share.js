// Copies the page's address, and tells the server so that it can draw the QR code.

export default function ({ parentElement, setTriggerValue }) {
  const button = parentElement.querySelector("button") ?? parentElement.appendChild(document.createElement("button"));
  button.textContent = "Copy link";
  button.onclick = async () => {
    setTriggerValue("pick", location.href);
    // Without HTTPS there is no clipboard, and the link is copied from the dialog instead.
    await navigator.clipboard?.writeText(location.href).then(() => (button.textContent = "Copied"), () => {});
    setTimeout(() => (button.textContent = "Copy link"), 2500);
  };
}
