# The grow house's routes. Written by `npm run api`. A release may add to this, and must keep all that is here working.
openapi: 3.1.0
info:
  title: Verdure grow house
  version: "1"
paths:
  /api/house:
    get:
      operationId: getHouse
      parameters: []
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/House"
        "304": {}
        "429":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /api/frames:
    get:
      operationId: listFrames
      parameters:
        - name: from
          in: query
          required: false
          schema:
            type: integer
            minimum: 0
      responses:
        "200":
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: "#/components/schemas/Frame"
        "304": {}
        "400":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "429":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    post:
      operationId: uploadFrame
      security:
        - token: []
      parameters:
        - name: name
          in: query
          required: false
          schema:
            type: string
      requestBody:
        content:
          image/jpeg: {}
          image/png: {}
          image/tiff: {}
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Frame"
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Frame"
        "400":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "413":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "415":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "422":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "429":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /api/frames/{frame}/original:
    get:
      operationId: getOriginal
      parameters:
        - name: frame
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          content:
            image/jpeg: {}
            image/png: {}
            image/tiff: {}
        "304": {}
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "410":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "429":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /api/plots/{plot}:
    get:
      operationId: getPlot
      parameters:
        - name: plot
          in: path
          required: true
          schema:
            type: string
        - name: from
          in: query
          required: false
          schema:
            type: integer
            minimum: 0
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Plot"
        "304": {}
        "400":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "429":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /api/plots/{plot}/{frame}/{file}:
    get:
      operationId: getPlotFile
      parameters:
        - name: plot
          in: path
          required: true
          schema:
            type: string
        - name: frame
          in: path
          required: true
          schema:
            type: string
        - name: file
          in: path
          required: true
          schema:
            type: string
            enum:
              - raw.jpg
              - height.png
              - height.r16
              - bands.png
              - classes.png
              - classes.json
      responses:
        "200":
          content:
            image/jpeg: {}
            image/png: {}
            application/octet-stream: {}
            application/json: {}
        "304": {}
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "429":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /api/actions:
    get:
      operationId: listActions
      parameters:
        - name: from
          in: query
          required: false
          schema:
            type: integer
            minimum: 0
      responses:
        "200":
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: "#/components/schemas/LoggedAction"
        "304": {}
        "400":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "429":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    post:
      operationId: act
      security:
        - token: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Action"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/LoggedAction"
        "400":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "413":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "422":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "429":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /api/events:
    get:
      operationId: listen
      parameters:
        - name: frames
          in: query
          required: false
          schema:
            type: integer
            minimum: 0
        - name: actions
          in: query
          required: false
          schema:
            type: integer
            minimum: 0
        - name: Last-Event-ID
          in: header
          required: false
          schema:
            type: string
      responses:
        "200":
          content:
            text/event-stream: {}
        "400":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "429":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
  schemas:
    House:
      type: object
      properties:
        version:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        id:
          type: string
        simulated:
          type: boolean
        finished:
          type: boolean
        frames:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        actions:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        dishes:
          type: array
          items:
            type: object
            properties:
              x:
                type: number
              y:
                type: number
              radius:
                type: number
              rim:
                type: boolean
            required:
              - x
              - y
              - radius
              - rim
        plots:
          type: array
          items:
            type: object
            properties:
              id:
                type: string
              dish:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              crop:
                type: array
                items:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
              columns:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              rows:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
            required:
              - id
              - dish
              - crop
              - columns
              - rows
        skipped:
          type: array
          items:
            type: object
            properties:
              name:
                type: string
              cause:
                type: string
            required:
              - name
              - cause
      required:
        - version
        - id
        - simulated
        - finished
        - frames
        - actions
        - dishes
        - plots
        - skipped
    Frame:
      type: object
      properties:
        index:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        name:
          type: string
        time:
          type: string
      required:
        - index
        - name
        - time
    Plot:
      type: object
      properties:
        id:
          type: string
        dish:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        crop:
          type: array
          items:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
        columns:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        rows:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        files:
          type: array
          items:
            type: string
        history:
          type: array
          items:
            type: object
            properties:
              index:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              name:
                type: string
              time:
                type: string
            required:
              - index
              - name
              - time
      required:
        - id
        - dish
        - crop
        - columns
        - rows
        - files
        - history
    Action:
      type: object
      properties:
        action:
          type: string
          enum:
            - seed
            - feed
            - warm
            - light
            - poison
        plot:
          default: d1
          type: string
          maxLength: 16
        x:
          type: number
          minimum: 0
          maximum: 1
          unit: ""
        y:
          type: number
          minimum: 0
          maximum: 1
          unit: ""
        radius:
          default: 0.06
          type: number
          minimum: 0.001
          maximum: 1
          unit: ""
        strain:
          type: string
          enum:
            - cream
            - gold
            - red
            - dendrite
            - white-mould
            - green-mould
      required:
        - action
        - x
        - y
      additionalProperties: false
    LoggedAction:
      type: object
      properties:
        action:
          type: string
          enum:
            - seed
            - feed
            - warm
            - light
            - poison
        plot:
          default: d1
          type: string
          maxLength: 16
        x:
          type: number
          minimum: 0
          maximum: 1
          unit: ""
        y:
          type: number
          minimum: 0
          maximum: 1
          unit: ""
        radius:
          default: 0.06
          type: number
          minimum: 0.001
          maximum: 1
          unit: ""
        strain:
          type: string
          enum:
            - cream
            - gold
            - red
            - dendrite
            - white-mould
            - green-mould
        index:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        time:
          type: string
        frame:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        dish:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        pixel:
          type: array
          items:
            type: number
        hour:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
      required:
        - action
        - x
        - y
        - index
        - time
        - frame
        - dish
        - pixel
      additionalProperties: false
    Error:
      type: object
      properties:
        error:
          type: string
      required:
        - error
