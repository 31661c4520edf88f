// Showing a page that came in an encoding which only the browser can undo.

// While the parser waits for this script, what is written is parsed as the page.
export function writePackedPage(): void {
	const request = new XMLHttpRequest();

	request.open("GET", location.href, false);
	request.setRequestHeader("Accept", "text/html");
	request.setRequestHeader("Cache-Control", "no-cache");
	request.send();
	document.write(request.responseText);
}
