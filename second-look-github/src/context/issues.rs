//! The issues that a pull request closes, and those that refer to it.

use serde::{Deserialize, Serialize};

use super::{IssueCriterion, NotRead, criteria};
use crate::nodes::{About, Actor, Connection, RepositoryNode, login, naming};
use crate::{Client, PullRequest, Result};

const QUERY: &str = "query LinkedIssues($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    defaultBranchRef { name }
    pullRequest(number: $number) {
      closingIssuesReferences(first: 100) { pageInfo { hasNextPage } nodes { ...Linked } }
      timelineItems(first: 100, itemTypes: [CROSS_REFERENCED_EVENT]) {
        pageInfo { hasNextPage }
        nodes { ... on CrossReferencedEvent { source { __typename ...Linked } } }
      }
    }
  }
}
fragment Linked on Issue { number title url body closed author { login } authorAssociation repository { nameWithOwner } }";

/// A pull request's issues.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LinkedIssues {
    /// Those that it closes, then those that refer to it.
    pub issues: Vec<LinkedIssue>,
    /// The heading that criteria were looked for under.
    pub criteria_heading: String,
    /// Why it closes none, if that is because it does not target the default branch.
    pub note: Option<String>,
}

/// An issue that is linked to a pull request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LinkedIssue {
    /// Such as `acme/shop#7`. It may be in any repository.
    pub name: String,
    /// Its title.
    pub title: String,
    /// Its web page.
    pub url: String,
    /// Whether it is closed.
    pub closed: bool,
    /// How it is linked.
    pub link: IssueLink,
    /// Its whole Markdown, with `\n` at the end of each line.
    pub body: String,
    /// Whether that holds text that GitHub does not show.
    pub has_hidden_text: bool,
    /// The list items under the criteria heading.
    pub criteria: Vec<IssueCriterion>,
}

/// How an issue is linked to a pull request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum IssueLink {
    /// Merging the pull request closes it.
    Closes,
    /// It refers to the pull request, which anyone's issue can do.
    Refers,
}

impl LinkedIssues {
    /// Reads each issue's criteria again, under another heading.
    pub fn read_under(&mut self, heading: &str) {
        self.issues.iter_mut().for_each(|issue| issue.criteria = criteria::read(&issue.body, heading).0);
        heading.clone_into(&mut self.criteria_heading);
    }
}

impl Client {
    pub(super) fn linked_issues(
        &self,
        pull: &PullRequest,
        heading: &str,
        not_read: &mut Vec<NotRead>,
    ) -> Result<LinkedIssues> {
        let (About { repository, .. }, failure) =
            self.graphql_in_part::<About<Pull>>(QUERY, &mut naming(&pull.name), "linked issues")?;
        let Pull { closing_issues_references: closing, timeline_items: timeline } = repository.pull_request;
        not_read.extend(failure.map(|failure| NotRead::new("some linked issues", failure)));
        if closing.page_info.has_next_page || timeline.page_info.has_next_page {
            not_read.push(NotRead::new("some linked issues", "only the first 100 links of each kind are read"));
        }
        let note = (repository.default_branch_ref)
            .filter(|default| closing.nodes.is_empty() && default.name != pull.base_branch)
            .map(|default| {
                format!(
                    "it closes no issue: it targets {}, and GitHub follows closing keywords only into the default \
                     branch, {}",
                    pull.base_branch, default.name
                )
            });
        let referring = timeline.items().filter_map(|event| match event.source {
            Some(Source::Issue(issue)) => Some((IssueLink::Refers, issue)),
            _ => None,
        });
        let mut issues: Vec<LinkedIssue> = Vec::new();
        for (link, issue) in closing.items().map(|issue| (IssueLink::Closes, issue)).chain(referring) {
            let name = format!("{}#{}", issue.repository.name_with_owner, issue.number);
            if issues.iter().all(|known| known.name != name) {
                let is_at_home = owner(&name) == owner(&pull.name.repository().to_string());
                let counts = link == IssueLink::Closes
                    || is_at_home && ["OWNER", "MEMBER", "COLLABORATOR"].contains(&&*issue.author_association)
                    || issue.author.is_some() && login(issue.author) == pull.author;
                if !counts {
                    let why = "it only refers to the pull request, and is by neither its author nor a maintainer";
                    not_read.push(NotRead::new(format!("the text of {name}"), why));
                }
                let body = if counts { self.masked(&super::with_plain_endings(&issue.body)) } else { String::new() };
                let (criteria, has_hidden_text) = criteria::read(&body, heading);
                let (title, url, closed) = (self.masked(&issue.title), issue.url, issue.closed);
                issues.push(LinkedIssue { name, title, url, closed, link, body, has_hidden_text, criteria });
            }
        }
        Ok(LinkedIssues { issues, criteria_heading: heading.to_owned(), note })
    }
}

fn owner(name: &str) -> String {
    name.split('/').next().unwrap_or(name).to_lowercase()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pull {
    closing_issues_references: Connection<Issue>,
    timeline_items: Connection<Event>,
}

#[derive(Deserialize)]
struct Event {
    source: Option<Source>,
}

#[derive(Deserialize)]
#[serde(tag = "__typename")]
enum Source {
    Issue(Issue),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Issue {
    number: u64,
    title: String,
    url: String,
    body: String,
    closed: bool,
    author: Option<Actor>,
    /// Its author's standing in its own repository.
    #[serde(default)]
    author_association: String,
    repository: RepositoryNode,
}
