"""From a question to its likeliest queries: links, a typed beam over named features, and unread words."""
