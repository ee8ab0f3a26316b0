- insert:
    - id: wordcount
      name: dsh-wordcount
