"""The GraphQL API: schema, access control, jobs and the web application."""
