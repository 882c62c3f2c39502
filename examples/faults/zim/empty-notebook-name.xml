<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="67aeb2c3" kind="error-dialog" delay-ms="0">
    <Message>ValueError: Invalid config value for name: "" - Value not allowed to be empty</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>menuitem:File</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "File"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>File/menuitem:Properties</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Properties"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Properties</Window>
    <Component>textbox:Name</Component>
    <Action>type</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>textbox "Name:"</Value></Property>
      <Property><Name>Text</Name><Value></Value></Property>
      <Property><Name>TextClass</Name><Value>empty</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Properties</Window>
    <Component>button:OK</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "OK"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
