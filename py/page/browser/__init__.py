"""Browser services that the rest of the page shares: the DOM, jobs, downloads, menus and notifications."""
