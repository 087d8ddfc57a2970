"""A tutoring app in miniature, on the gql library: enrol a student, advise, record practice, advise again.

pip install "gql[httpx]"
DANCEKG_TOKEN=$(dancekg token create tutor --role teacher) python examples/tutor.py --style Waltz
"""

import argparse
import os
import uuid

from gql import Client, GraphQLRequest
from gql.transport.httpx import HTTPXTransport

ENROL = (
    """mutation($id: String!) { addLearner(input: {name: $id, externalId: $id, ageBand: ADULT}) { id } }"""
)
SCOPE = """mutation($learner: ID!) { createLearnerToken(learner: $learner) { id secret } }"""
ADVISE = """query($style: String) {
  learner { next(style: $style, first: 3) { id name action reasons { text } } }
}"""
PRACTISE = """mutation($move: String!, $score: Float!, $key: String) {
  recordPractice(moves: [$move], score: $score, idempotencyKey: $key) { id }
}"""
SIGN_OUT = """mutation($id: ID!) { revokeToken(id: $id) }"""


def connect(url: str, token: str) -> Client:
    transport = HTTPXTransport(url, headers={"Authorization": f"Bearer {token}"})
    return Client(transport=transport, fetch_schema_from_transport=True)


def ask(client: Client, query: str, **variables: object) -> dict:
    [answer] = client.execute(GraphQLRequest(query, variable_values=variables)).values()
    return answer


def advise(student: Client, style: str) -> list[dict]:
    moves = ask(student, ADVISE, style=style)["next"]
    for move in moves:
        print(f"  {move['action'].title()} {move['name']}: {move['reasons'][0]['text']}")
    return moves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:8000/graphql")
    parser.add_argument("--student", default="student-1", help="The app's own id for the student.")
    parser.add_argument("--style", default="Waltz")
    options = parser.parse_args()

    # The app's own token stays on its server. The student's device gets one that sees only the student.
    app = connect(options.url, os.environ["DANCEKG_TOKEN"])
    token = ask(app, SCOPE, learner=ask(app, ENROL, id=options.student)["id"])
    student = connect(options.url, token["secret"])

    print("Next:")
    first = advise(student, options.style)[0]
    # With the same key, a retry after a lost answer records nothing twice.
    ask(student, PRACTISE, move=first["id"], score=95, key=str(uuid.uuid4()))
    print(f"After practising {first['name']}:")
    advise(student, options.style)
    ask(student, SIGN_OUT, id=token["id"])


if __name__ == "__main__":
    main()
